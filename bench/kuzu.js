// Runs one step of the database workload on Kuzu, on disk. With the flag --ladybug first, it runs on LadybugDB.
//
//   kuzu.js import FOLDER NODES EDGES
//   kuzu.js payments FOLDER NODES EDGES    text ids, and a weight and a time on each edge
//   kuzu.js louvain FOLDER
//   kuzu.js labels FOLDER LABELS           stores the community of each node, from a CSV of id and label
//   kuzu.js logins FOLDER FILE ID_TYPE     two MERGEs and a CREATE for each row
//   kuzu.js parquet FOLDER CSV PARQUET     converts a file
//   kuzu.js time FOLDER JOBS               does for Kuzu what timequery/main.go does for cgdb
const fs = require("fs");
const path = require("path");

const onLadybug = process.argv[2] === "--ladybug";
const kuzu = require(onLadybug ? "@ladybugdb/core" : "kuzu");
const [step, folder, ...rest] = process.argv.slice(onLadybug ? 3 : 2);
const db = new kuzu.Database(path.join(folder, "db"));
const connection = new kuzu.Connection(db);

function rowsOf(result) {
  const rows = result.getAllSync();
  result.close();
  return rows;
}
const run = (text) => rowsOf(connection.querySync(text));

const steps = {
  import(nodes, edges) {
    run("CREATE NODE TABLE Node(id INT64 PRIMARY KEY)");
    run("CREATE REL TABLE EDGE(FROM Node TO Node)");
    run(`COPY Node FROM ${JSON.stringify(nodes)} (header=false)`);
    run(`COPY EDGE FROM ${JSON.stringify(edges)} (header=false, delim=' ', file_format='csv')`);
    run("CHECKPOINT");
  },
  payments(nodes, edges) {
    run("CREATE NODE TABLE Node(id STRING PRIMARY KEY)");
    run("CREATE REL TABLE EDGE(FROM Node TO Node, weight DOUBLE, time INT64)");
    run(`COPY Node FROM ${JSON.stringify(nodes)} (header=false)`);
    run(`COPY EDGE FROM ${JSON.stringify(edges)} (header=true)`);
    run("CHECKPOINT");
  },
  louvain() {
    run("ALTER TABLE Node ADD community INT64");
    run("CALL project_graph('g', ['Node'], ['EDGE'])");
    run("CALL louvain('g') WITH node, louvain_id SET node.community = louvain_id");
  },
  labels(file) {
    run("ALTER TABLE Node ADD community INT64");
    run(`LOAD FROM ${JSON.stringify(file)} (header=true) MATCH (n:Node {id: name}) SET n.community = label`);
    run("CHECKPOINT");
  },
  logins(file, idType) {
    run(`CREATE NODE TABLE Account(id ${idType} PRIMARY KEY)`);
    run(`CREATE NODE TABLE Device(id ${idType} PRIMARY KEY)`);
    run("CREATE REL TABLE USED(FROM Account TO Device, at INT64)");
    run(`LOAD FROM ${JSON.stringify(file)} ${file.endsWith(".csv") ? "(header=true)" : ""}
      MERGE (a:Account {id: account}) MERGE (d:Device {id: device}) CREATE (a)-[:USED {at: at}]->(d)`);
  },
  parquet(csv, parquet) {
    run(`COPY (LOAD FROM ${JSON.stringify(csv)} (header=true) RETURN *) TO ${JSON.stringify(parquet)}`);
  },
  time(file) {
    for (const job of JSON.parse(fs.readFileSync(file, "utf8"))) {
      const statement = connection.prepareSync(job.statement);
      const pass = () => job.params.map((values) => rowsOf(connection.executeSync(statement, values)));
      if (job.warm) pass();
      const start = process.hrtime.bigint();
      const results = pass();
      const seconds = Number(process.hrtime.bigint() - start) / 1e9 / job.params.length;
      console.log(JSON.stringify({ name: job.name, seconds, rows: results.flat().map(Object.values) }));
    }
  },
};
steps[step](...rest);
connection.closeSync();
db.closeSync();
