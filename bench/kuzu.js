// Runs one step of the database workload on Kuzu, on disk.
//
//   kuzu.js import FOLDER NODES EDGES
//   kuzu.js payments FOLDER NODES EDGES    text ids, and a weight and a time on each edge
//   kuzu.js louvain FOLDER
//   kuzu.js labels FOLDER LABELS           stores the community of each node, from a CSV of id and label
//   kuzu.js time FOLDER JOBS               does for Kuzu what timequery/main.go does for cgdb
const fs = require("fs");
const path = require("path");
const kuzu = require("kuzu");

const [step, folder, ...rest] = process.argv.slice(2);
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
