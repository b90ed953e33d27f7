Feature: CALL { } and COLLECT { }

  Background:
    Given an empty graph
    And having executed:
      """
      CREATE (a:N {k: 1}), (b:N {k: 2}), (c:N {k: 3}), (a)-[:R]->(b), (a)-[:R]->(c), (b)-[:R]->(c)
      """

  Scenario Outline: A subquery runs for each row
    When executing query:
      """
      <query> WITH v ORDER BY v RETURN collect(v) AS all
      """
    Then the result should be, in order:
      | all   |
      | <all> |
    And no side effects

    Examples:
      | query                                                                                             | all                         |
      | MATCH (n) CALL { WITH n MATCH (n)-->(m) RETURN m ORDER BY m.k DESC LIMIT 1 } WITH [n.k, m.k] AS v | [[1, 3], [2, 3]]            |
      | MATCH (n) CALL (n) { MATCH (n)-->(m) RETURN count(m) AS c } WITH [n.k, c] AS v                    | [[1, 2], [2, 1], [3, 0]]    |
      | MATCH (n) CALL { MATCH (n) RETURN count(n) AS v }                                                 | [3, 3, 3]                   |
      | MATCH (n) CALL (*) { WITH 1 AS one RETURN n.k + one AS v }                                        | [2, 3, 4]                   |
      | MATCH (n) CALL (n) { MATCH (n)-->(m) RETURN * } WITH m.k AS v                                     | [2, 3, 3]                   |
      | MATCH (n) OPTIONAL CALL (n) { MATCH (n)<--() RETURN DISTINCT n AS m } WITH [n.k, m.k] AS v        | [[1, null], [2, 2], [3, 3]] |
      | CALL () { RETURN 1 AS v UNION RETURN 2 AS v UNION RETURN 1 AS v }                                 | [1, 2]                      |
      | UNWIND [1, 1] AS x CALL { WITH x RETURN x AS v UNION WITH x RETURN -x AS v }                      | [-1, -1, 1, 1]              |
      | UNWIND [1, 2] AS x CALL (x) { CALL (x) { RETURN 2 * x AS y } RETURN x + y AS v }                  | [3, 6]                      |
      | UNWIND range(1, 1000000000000) AS x CALL (x) { UNWIND [x, x] AS v RETURN v } WITH v LIMIT 3       | [1, 1, 2]                   |
      | MATCH (n) CALL (n) { MATCH (n)-->(m) WITH n, count(m) AS c RETURN c } WITH [n.k, c] AS v          | [[1, 2], [2, 1]]            |
      | MATCH (n) WITH COLLECT { MATCH (n)-->(m) RETURN m.k ORDER BY m.k DESC } AS v                      | [[], [3], [3, 2]]           |
      | MATCH (n) WITH COUNT { CALL (n) { MATCH (n)--(m) RETURN m } } AS v                                | [2, 2, 2]                   |

  Scenario: Each run sees the writes of those before it, and LIMIT holds none back
    When executing query:
      """
      MATCH (n:N) CALL { CREATE (:N) WITH 1 AS one MATCH (m:N) RETURN count(m) AS c } RETURN c LIMIT 2
      """
    Then the result should be, in order:
      | c |
      | 4 |
      | 5 |
    And the side effects should be:
      | +nodes | 3 |

  Scenario: A subquery that returns nothing keeps each row once
    When executing query:
      """
      MATCH (n:N) CALL (n) { MATCH (n)-[r]->() DELETE r } RETURN count(*) AS c
      """
    Then the result should be, in order:
      | c |
      | 3 |
    And the side effects should be:
      | -relationships | 3 |

  Scenario Outline: Mistakes
    When executing query:
      """
      <query>
      """
    Then a SyntaxError should be raised at compile time: <detail>

    Examples:
      | query                                                 | detail                   |
      | MATCH (n) CALL { RETURN n.k AS k } RETURN k           | UndefinedVariable        |
      | MATCH (n) CALL () { WITH n RETURN n.k AS k } RETURN k | UndefinedVariable        |
      | CALL { MATCH (n) RETURN 1 AS k } RETURN n             | UndefinedVariable        |
      | MATCH (n) CALL { MATCH (n) RETURN n } RETURN 1        | VariableAlreadyBound     |
      | CALL { RETURN 1 AS k }                                | InvalidClauseComposition |
      | CALL { MATCH (n) } RETURN 1                           | InvalidClauseComposition |
      | RETURN EXISTS { CALL { CREATE () } }                  | InvalidClauseComposition |
      | RETURN COLLECT { MATCH (n) RETURN n, n.k }            | InvalidClauseComposition |
