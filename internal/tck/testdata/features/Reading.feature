Feature: Matching and projecting

  Scenario Outline: Variable-length relationships as lists
    Given an empty graph
    And having executed:
      """
      CREATE (a:A {n: 1})-[:X {w: 1}]->(b:B {n: 2})-[:Y {w: 2}]->(c:C {n: 3}), (:D {n: 4})
      """
    When executing query:
      """
      <query>
      RETURN collect([v]) AS rows
      """
    Then the result should be (ignoring element order for lists):
      | rows   |
      | <rows> |
    And no side effects

    Examples:
      | query                                                                                      | rows                                                 |
      | MATCH ()-[r*0..1]-() WITH last(r).w AS v                                                   | [[null], [null], [null], [null], [1], [1], [2], [2]] |
      | MATCH (:A)-[v*2..2]->()                                                                    | [[[[:X {w: 1}], [:Y {w: 2}]]]]                       |
      | MATCH ()-[r1]->()-[r2]->() WITH [r1, r2] AS rs LIMIT 1 MATCH (x)-[rs*]->(y) WITH x.n * 10 + y.n AS v | [[13]]                                               |
      | MATCH (a)-[r1]->()-[r2]->(b) WITH [r1, r2] AS rs, a AS x, b AS y MATCH (x)-[rs*]->(y) WITH y.n AS v | [[3]]                                                |
      | MATCH (a)-[r1]->()-[r2]->(b) WITH [r1, r2] AS rs, a AS y, b AS x MATCH (x)-[rs*]->(y) WITH y.n AS v | []                                                   |
      | MATCH (a:A), (d:D) OPTIONAL MATCH (a)-[r*]-(d) WHERE r IS NULL AND a <> d WITH d.n AS v    | [[4]]                                                |
      | MATCH (a:A), (x) WHERE x.n IN [2, 4] OPTIONAL MATCH v = (a)-[r*]->(x)                      | [[<(:A {n: 1})-[:X {w: 1}]->(:B {n: 2})>], [null]]   |
      | MATCH (a:A), (c:C) MATCH p = shortestPath((c)-[*]-(a)) WITH length(p) AS v                 | [[2]]                                                |
      | MATCH (a:A), (c:C) WITH size(allShortestPaths((a)-[*]->(c))) AS v                          | [[1]]                                                |
      | MATCH (a:A), (d:D) WITH shortestPath((a)-[*]-(d)) AS v                                     | [[null]]                                             |

  Scenario Outline: Paths keep their order
    Given an empty graph
    And having executed:
      """
      CREATE (a:A {n: 1})-[:X {w: 1}]->(b:B {n: 2})-[:Y {w: 2}]->(c:C {n: 3}), (:D {n: 4})
      """
    When executing query:
      """
      <query>
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | query                                             | v      |
      | MATCH (a:C)<-[r*2]-() RETURN [x IN r \| x.w] AS v | [2, 1] |
      | MATCH (a)-[r*2]-(:A) RETURN [x IN r \| x.w] AS v  | [2, 1] |

  Scenario Outline: Aliases, scopes and sorting
    Given an empty graph
    And having executed:
      """
      CREATE (a:A {n: 1})-[:X {w: 1}]->(b:B {n: 2})-[:Y {w: 2}]->(c:C {n: 3}), (:D {n: 4})
      """
    When executing query:
      """
      <query>
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | query                                                                                      | v            |
      | MATCH (a:A)-[r]->(b) WITH a AS b, b AS tmp, r AS r WITH b AS a, r LIMIT 1 MATCH (a)-[r]->(b) RETURN b.n AS v | 2            |
      | MATCH (n:A) WITH n.n AS n RETURN n AS v                                                    | 1            |
      | MATCH (p:A)-->(m) WITH m, p WITH head(collect({k: m, t: m.n})) AS latest, p WITH latest.t AS t ORDER BY t RETURN t AS v | 2            |
      | WITH {first: {id: 1}} AS m WITH {second: m.first} AS m RETURN m.second.id AS v             | 1            |
      | MATCH (n) WITH n.n % 2 AS odd, n.n AS k ORDER BY odd DESC, k DESC RETURN collect(k) AS v   | [3, 1, 4, 2] |
      | MATCH (n) WITH n ORDER BY n.n % 2 ASCENDING, -n.n LIMIT 3 RETURN collect(n.n) AS v         | [4, 2, 3]    |
      | MATCH (n) WITH n.n % 2 AS odd, count(*) AS c ORDER BY c, odd + 1 DESC RETURN collect(odd) AS v | [1, 0]       |
      | MATCH (n) WITH n.n AS k ORDER BY 4 + ((k * 2) % 2) DESC, k DESC LIMIT 2 RETURN collect(k) AS v | [4, 3]       |
      | MATCH (n) RETURN n.n AS v ORDER BY n.n * -1 LIMIT 1                                        | 4            |
      | MATCH (v) RETURN v.n AS v ORDER BY v + 2 DESC LIMIT 1                                      | 4            |
      | MATCH (n) RETURN DISTINCT n.n AS v ORDER BY n.n DESC LIMIT 1                               | 4            |
      | MATCH (v) RETURN DISTINCT v ORDER BY v.n LIMIT 1                                           | (:A {n: 1})  |
      | MATCH (v:A) RETURN * ORDER BY v.n                                                          | (:A {n: 1})  |
      | MATCH (n) RETURN max(n.n) AS v ORDER BY max(n.n)                                           | 4            |
      | MATCH (n) RETURN count(*) AS v ORDER BY count(*) + 1                                       | 4            |
      | MATCH p = (a)-[*]->(b) WITH collect(nodes(p)) AS paths, length(p) AS l ORDER BY l RETURN collect(size(paths)) AS v | [2, 1]       |

  Scenario: A column is named as it was typed
    Given an empty graph
    And having executed:
      """
      CREATE (a:A {n: 1})-[:X {w: 1}]->(b:B {n: 2})-[:Y {w: 2}]->(c:C {n: 3}), (:D {n: 4})
      """
    When executing query:
      """
      MATCH p = (n:A)-->(b)
      RETURN cOuNt( * ), nOdEs( p )[0].n, coUnt( dIstInct p ), aVg(    n.n     ), (b.n), 1 AS `a b`
      """
    Then the result should be, in order:
      | cOuNt( * ) | nOdEs( p )[0].n | coUnt( dIstInct p ) | aVg(    n.n     ) | (b.n) | a b |
      | 1          | 1               | 1                   | 1.0               | 2     | 1   |

  Scenario Outline: Refusals
    Given an empty graph
    And having executed:
      """
      CREATE (a:A {n: 1})-[:X {w: 1}]->(b:B {n: 2})-[:Y {w: 2}]->(c:C {n: 3}), (:D {n: 4})
      """
    When executing query:
      """
      <query>
      """
    Then a <class> should be raised at <phase>: <detail>

    Examples:
      | query                                               | class       | phase        | detail             |
      | RETURN 1 AS a, 2 AS a                               | SyntaxError | compile time | ColumnNameConflict |
      | WITH 1 AS a, 2 AS a RETURN a                        | SyntaxError | compile time | ColumnNameConflict |
      | MATCH (a) WITH a, count(*) RETURN a                 | SyntaxError | compile time | NoExpressionAlias  |
      | MATCH (a) RETURN DISTINCT a.name ORDER BY a.age     | SyntaxError | compile time | UndefinedVariable  |
      | MATCH (n) RETURN n.a ORDER BY max(n.b)              | SyntaxError | compile time | InvalidAggregation |
      | MATCH (a), (b) WITH a WITH a ORDER BY a, b RETURN a | SyntaxError | compile time | UndefinedVariable  |
      | WITH 1 AS a WITH a ORDER BY a, e DESC RETURN a      | SyntaxError | compile time | UndefinedVariable  |
