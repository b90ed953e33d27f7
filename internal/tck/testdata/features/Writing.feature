Feature: Writes, which no later clause can hold back

  Scenario Outline: LIMIT, SKIP, WHERE and aggregation after a write
    Given an empty graph
    And having executed:
      """
      CREATE (:N {k: 1})-[:R {k: 1}]->(:N {k: 2})-[:R {k: 2}]->(:N {k: 3})
      """
    When executing query:
      """
      <query>
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And the side effects should be:
      | +nodes         | <+n> |
      | -nodes         | <-n> |
      | +relationships | <+r> |
      | -relationships | <-r> |
      | +properties    | <+p> |
      | -properties    | <-p> |
      | +labels        | <+l> |
      | -labels        | <-l> |

    Examples:
      | query                                                                                  | v    | +n | -n | +r | -r | +p | -p | +l | -l |
      | CREATE (n:M {k: 42}) WITH n LIMIT 0 RETURN count(*) AS v                               | 0    | 1  | 0  | 0  | 0  | 1  | 0  | 1  | 0  |
      | UNWIND [1, 2, 3] AS x CREATE ()-[r:R {k: x}]->() RETURN r.k AS v SKIP 1 LIMIT 1        | 2    | 6  | 0  | 3  | 0  | 3  | 0  | 0  | 0  |
      | UNWIND [1, 2, 3] AS x CREATE (n {k: x}) WITH n WHERE n.k % 2 = 1 RETURN sum(n.k) AS v  | 4    | 3  | 0  | 0  | 0  | 3  | 0  | 0  | 0  |
      | MATCH (n:N) SET n.k = 42 RETURN n.k AS v LIMIT 1                                       | 42   | 0  | 0  | 0  | 0  | 3  | 3  | 0  | 0  |
      | MATCH (n:N) SET n.k = n.k + 1 WITH n WHERE n.k % 2 = 0 RETURN sum(n.k) AS v            | 6    | 0  | 0  | 0  | 0  | 3  | 3  | 0  | 0  |
      | MATCH (n:N) SET n:Foo WITH n SKIP 3 RETURN count(*) AS v                               | 0    | 0  | 0  | 0  | 0  | 0  | 0  | 1  | 0  |
      | MATCH ()-[r:R]->() SET r.k = r.k + 1 WITH r LIMIT 0 RETURN count(*) AS v               | 0    | 0  | 0  | 0  | 0  | 2  | 2  | 0  | 0  |
      | MATCH (n:N) REMOVE n.k RETURN n.k AS v LIMIT 1                                         | null | 0  | 0  | 0  | 0  | 0  | 3  | 0  | 0  |
      | MATCH (n:N) REMOVE n:N WITH n WHERE n.k = 2 RETURN n.k AS v                            | 2    | 0  | 0  | 0  | 0  | 0  | 0  | 0  | 1  |
      | MATCH (n:N) WITH n, n.k AS k REMOVE n.k WITH k WHERE k % 2 = 0 RETURN k AS v           | 2    | 0  | 0  | 0  | 0  | 0  | 3  | 0  | 0  |
      | MATCH ()-[r:R]->() REMOVE r.k WITH r LIMIT 0 RETURN count(*) AS v                      | 0    | 0  | 0  | 0  | 0  | 0  | 2  | 0  | 0  |
      | MATCH (n:N) DETACH DELETE n RETURN 42 AS v SKIP 2 LIMIT 2                              | 42   | 0  | 3  | 0  | 2  | 0  | 5  | 0  | 1  |
      | MATCH (n:N) WITH n, n.k AS k DETACH DELETE n WITH k WHERE k % 2 = 1 RETURN sum(k) AS v | 4    | 0  | 3  | 0  | 2  | 0  | 5  | 0  | 1  |
      | MATCH ()-[r:R]->() WITH r, r.k AS k DELETE r WITH k LIMIT 0 RETURN sum(k) AS v         | 0    | 0  | 0  | 0  | 2  | 0  | 2  | 0  | 0  |

  Scenario Outline: MERGE with other clauses
    Given an empty graph
    And having executed:
      """
      CREATE (:A {name: 'a'}), (:B {name: 'b'})
      """
    When executing query:
      """
      <query>
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And the side effects should be:
      | +nodes         | <+n> |
      | -nodes         | <-n> |
      | +relationships | <+r> |
      | -relationships | <-r> |
      | +properties    | <+p> |
      | -properties    | <-p> |
      | +labels        | <+l> |
      | -labels        | <-l> |

    Examples:
      | query                                                                                      | v                 | +n | -n | +r | -r | +p | -p | +l | -l |
      | MATCH (a:A), (b:B) MERGE (a)-[r:T]->(b) ON CREATE SET b.new = 1 RETURN b.new AS v          | 1                 | 0  | 0  | 1  | 0  | 1  | 0  | 0  | 0  |
      | MATCH (a:A), (b:B) MERGE (a)-[r:T]->(b) ON CREATE SET r.name = null RETURN r AS v          | [:T]              | 0  | 0  | 1  | 0  | 0  | 0  | 0  | 0  |
      | MATCH (a:A), (b:B) MERGE (a)-[r:T]->(b) ON CREATE SET r = a RETURN [k IN keys(r) \| k + '->' + r[k]] AS v | ['name->a']       | 0  | 0  | 1  | 0  | 1  | 0  | 0  | 0  |
      | MATCH (a:A), (b:B) MERGE (a)-[r:T]->(b) ON CREATE SET r += {x: 1, y: 2} RETURN r AS v      | [:T {x: 1, y: 2}] | 0  | 0  | 1  | 0  | 2  | 0  | 0  | 0  |
      | UNWIND [1, 2] AS i MATCH (a:A), (b:B) MERGE (a)-[r:T]->(b) ON CREATE SET r.n = 1 ON MATCH SET r.n = r.n + 1 RETURN max(r.n) AS v | 2                 | 0  | 0  | 1  | 0  | 1  | 0  | 0  | 0  |
      | FOREACH (x IN [1, 2, 1] \| MERGE (n:C {x: x}) FOREACH (y IN [x] \| SET n.y = y)) RETURN 1 AS v | 1                 | 2  | 0  | 0  | 0  | 4  | 0  | 1  | 0  |
      | MATCH (a:A) SET a.list = [1, 2, 3] RETURN size(a.list) AS v                                | 3                 | 0  | 0  | 0  | 0  | 1  | 0  | 0  | 0  |
