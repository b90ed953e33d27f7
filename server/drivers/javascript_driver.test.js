// Neo4j's JavaScript driver against cgdb. TestOtherDrivers, in package server, starts the servers and runs this.
'use strict';

const assert = require('node:assert/strict');
const {test} = require('node:test');
const neo4j = require('neo4j-driver');

// The secure server has TLS, a folder of files and a short idle time-out.
const {CGDB_PLAIN_ADDRESS: plain, CGDB_SECURE_ADDRESS: secure, CGDB_PASSWORD: password, CGDB_READ_PASSWORD: readPassword} = process.env;

function connect(t, uri, secret = password) {
  const driver = neo4j.driver(uri, neo4j.auth.basic('cgdb', secret), {useBigInt: true});
  t.after(() => driver.close());
  return driver;
}

async function empty(t) {
  const driver = connect(t, `neo4j://${plain}`);
  await driver.executeQuery('MATCH (n) DETACH DELETE n');
  return driver;
}

async function row(driver, statement, params) {
  const {records} = await driver.executeQuery(statement, params);
  assert.equal(records.length, 1);
  return [...records[0].values()];
}

const nodes = async (driver) => (await row(driver, 'MATCH (n) RETURN count(n)'))[0];

test('connects', async (t) => {
  for (const uri of [`bolt://${plain}`, `neo4j://${plain}`, `bolt+ssc://${secure}`, `neo4j+ssc://${secure}`]) {
    const driver = connect(t, uri);
    await driver.verifyConnectivity();
    assert.equal(await driver.verifyAuthentication({auth: neo4j.auth.basic('cgdb', password)}), true);
    assert.deepEqual((await driver.executeQuery('CALL dbms.components()', {}, {database: 'neo4j'})).keys, ['name', 'versions', 'edition']);
    await assert.rejects(driver.executeQuery('RETURN 1', {}, {database: 'other'}), {code: 'Neo.ClientError.Database.DatabaseNotFound'});
  }
});

test('values', async (t) => {
  const driver = await empty(t);
  const {Date, DateTime, Duration, LocalDateTime, LocalTime, Point, Time} = neo4j.types;
  for (const [literal, v] of Object.entries({
    'true': true,
    '-9223372036854775808': -(2n ** 63n),
    '1.0 / 0.0': Infinity,
    "'é🙂'": 'é🙂',
    "[1, [2.5, {a: 'b'}]]": [1n, [2.5, {a: 'b'}]],
    "date('1969-12-31')": new Date(1969n, 12n, 31n),
    "localtime('23:59:59.999999999')": new LocalTime(23n, 59n, 59n, 999999999n),
    "time('01:02:03.000000004-05:30')": new Time(1n, 2n, 3n, 4n, -19800n),
    "localdatetime('1969-12-31T23:59:59.000000001')": new LocalDateTime(1969n, 12n, 31n, 23n, 59n, 59n, 1n),
    "datetime('2024-01-02T03:04:05.000000006+01:00')": new DateTime(2024n, 1n, 2n, 3n, 4n, 5n, 6n, 3600n),
    "datetime('2024-10-27T02:30:00.000000001+01:00[Europe/Paris]')": new DateTime(2024n, 10n, 27n, 2n, 30n, 0n, 1n, 3600n, 'Europe/Paris'),
    "duration('P14M3DT4.000000005S')": new Duration(14n, 3n, 4n, 5n),
  })) {
    assert.deepEqual(await row(driver, `RETURN ${literal} AS given, $v = ${literal} AS taken`, {v}), [v, true]);
  }
  const long = 'x'.repeat(200000);
  assert.deepEqual(await row(driver, 'RETURN $long, $nothing', {long, nothing: null}), [long, null]);
  await assert.rejects(row(driver, 'RETURN $v', {v: new Int8Array(3)}), /no type for bytes/);
  await assert.rejects(row(driver, 'RETURN $v', {v: new Point(7203n, 1, 2)}), /no type for points/);
});

test('graphs', async (t) => {
  const [a, r, path, elementId] = await row(await empty(t),
    "CREATE p = (a:A:B {name: 'Ann'})-[r:R {w: 2}]->({name: 'Bo'})<-[:S]-({name: 'Cy'})-[:T]->(a) RETURN a, r, p, elementId(a)");
  assert.deepEqual([a.labels, a.properties, a.elementId], [['A', 'B'], {name: 'Ann'}, elementId]);
  assert.deepEqual([r.type, r.properties, r.startNodeElementId], ['R', {w: 2n}, elementId]);
  assert.deepEqual(path.segments.map((step) => [step.end.properties.name, step.relationship.endNodeElementId === step.end.elementId]),
    [['Bo', true], ['Cy', false], ['Ann', true]]);
});

test('streams', async (t) => {
  const session = (await empty(t)).session({fetchSize: 7});
  let expected = 0n;
  for await (const record of session.run('UNWIND range(0, 99999) AS a UNWIND range(0, 99999) AS b RETURN a * 100000 + b')) {
    assert.equal(record.get(0), expected++);
    if (expected === 100n) break;
  }
  const counts = await session.executeRead(async (tx) => {
    const results = await Promise.all([30n, 40n, 50n].map((n) => tx.run('UNWIND range(1, $n) AS i RETURN i', {n})));
    return results.map((result) => result.records.length);
  });
  assert.deepEqual(counts, [30, 40, 50]);
  await assert.rejects(async () => await session.run('UNWIND range(100, 0, -1) AS i RETURN 1 / i'), {code: 'Neo.ClientError.Statement.ArithmeticError'});
  await session.close();
});

test('transactions', async (t) => {
  const driver = await empty(t);
  const session = driver.session();
  const tx = await session.beginTransaction();
  await tx.run('CREATE ()');
  assert.equal(await nodes(driver), 0n); // which does not wait for the open writer
  await tx.rollback();
  const {summary} = await session.executeWrite((tx) => tx.run('CREATE (:Counter {n: 0})'));
  assert.deepEqual([summary.queryType, summary.counters.updates().nodesCreated, summary.counters.containsUpdates()], ['w', 1, true]);
  assert.equal(session.lastBookmarks().length, 1);
  await session.run('UNWIND range(1, 10) AS i CALL (i) { CREATE () } IN TRANSACTIONS OF 3 ROWS');
  await session.executeWrite((tx) => Promise.all(Array.from({length: 500}, () => tx.run('CREATE ()'))));
  assert.equal(await nodes(driver), 511n);

  await Promise.all(Array.from({length: 20}, async () => {
    const other = driver.session({bookmarks: session.lastBookmarks()});
    await other.executeWrite(async (tx) => {
      const {records} = await tx.run('MATCH (c:Counter) RETURN c.n');
      await tx.run('MATCH (c:Counter) SET c.n = $n + 1', {n: records[0].get(0)});
    });
    await other.close();
  }));
  assert.deepEqual(await row(driver, 'MATCH (c:Counter) RETURN c.n'), [20n]);
  await session.close();
});

test('closing a session stops its statement', async (t) => {
  const driver = await empty(t);
  const session = driver.session();
  await session.run('RETURN 1');
  const endless = session.run('CREATE () WITH 1 AS one UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b WITH a + b AS c WHERE c < 0 RETURN c');
  const ended = endless.then(() => {}, () => {});
  await new Promise((resolve) => setTimeout(resolve, 100));
  await session.close();
  await ended;
  await driver.executeQuery('CREATE ()');
  assert.equal(await nodes(driver), 1n);
});

test('retries', async (t) => {
  const driver = connect(t, `neo4j+ssc://${secure}`);
  const session = driver.session();
  let attempts = 0;
  await session.executeWrite(async (tx) => {
    attempts++;
    await tx.run("CREATE (:Retried {by: 'javascript'})");
    if (attempts === 1) await driver.executeQuery('MERGE (:Other)'); // waits until the server has given up on the idle writer
  });
  await session.close();
  assert.ok(attempts > 1);
  assert.deepEqual(await row(driver, "MATCH (n:Retried {by: 'javascript'}) RETURN count(n)"), [1n]);
});

test('errors', async (t) => {
  const driver = await empty(t);
  await driver.executeQuery('CREATE CONSTRAINT IF NOT EXISTS FOR (n:Unique) REQUIRE n.id IS UNIQUE');
  for (const [statement, code] of Object.entries({
    'RETRUN 1': 'Statement.SyntaxError',
    'RETURN $absent': 'Statement.ParameterMissing',
    'CREATE (:Unique {id: 1}), (:Unique {id: 1})': 'Schema.ConstraintValidationFailed',
  })) {
    await assert.rejects(driver.executeQuery(statement), {code: `Neo.ClientError.${code}`, retryable: false});
  }
  await assert.rejects(driver.executeQuery('CREATE ()', {}, {routing: neo4j.routing.READ}), {code: 'Neo.ClientError.Statement.AccessMode'});
  assert.equal(await nodes(driver), 0n);
});

test('passwords', async (t) => {
  await empty(t);
  await assert.rejects(connect(t, `bolt://${plain}`, 'wrong').verifyConnectivity(), {code: 'Neo.ClientError.Security.Unauthorized'});
  const reader = connect(t, `neo4j://${plain}`, readPassword);
  await assert.rejects(reader.executeQuery('CREATE ()'), {code: 'Neo.ClientError.Security.Forbidden'});
  assert.equal(await nodes(reader), 0n);
});

test('LOAD', async (t) => {
  const load = 'LOAD CSV FROM $path AS row RETURN row';
  await assert.rejects(row(await empty(t), load, {path: 'inside.csv'}), /may not read files/);
  const allowed = connect(t, `bolt+ssc://${secure}`);
  assert.deepEqual(await row(allowed, load, {path: 'inside.csv'}), [['a', 'b']]);
  await assert.rejects(row(allowed, load, {path: '../outside.csv'}), /outside the/);
});
