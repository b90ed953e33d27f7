Feature: The class, phase and detail of errors

  Scenario Outline: Mistakes
    Given any graph
    When executing query:
      """
      <query>
      """
    Then a <class> should be raised at <phase>: <detail>

    Examples:
      | query                                           | class         | phase        | detail                      |
      | RETURN {1B2c3e67: 1}                            | SyntaxError   | compile time | UnexpectedSyntax            |
      | RETURN {k1#k: 1}                                | SyntaxError   | compile time | UnexpectedSyntax            |
      | MATCH p = (a)-[*]->(b) RETURN size(p)           | SyntaxError   | compile time | InvalidArgumentType         |
      | MATCH (a) RETURN size((a)-->())                 | SyntaxError   | compile time | UnexpectedSyntax            |
      | CREATE (a) WITH [a, 1] AS l RETURN labels(l[1]) | TypeError     | runtime      | InvalidArgumentValue        |
      | WITH {k: 1} AS m, 12.3 AS i RETURN m[i]         | TypeError     | runtime      | MapElementAccessByNonString |
      | WITH 100 AS m, 0 AS i RETURN m[i]               | TypeError     | runtime      | InvalidArgumentType         |
      | RETURN [x IN [1, {}] \| toInteger(x)]           | TypeError     | runtime      | InvalidArgumentValue        |
      | UNWIND [1.0] AS x RETURN percentileDisc(x, 1.1) | ArgumentError | runtime      | NumberOutOfRange            |
      | MATCH (a) RETURN DISTINCT a.name ORDER BY a.age | SyntaxError   | compile time | UndefinedVariable           |
      | MATCH (a) RETURN a.x ORDER BY max(a.y)          | SyntaxError   | compile time | InvalidAggregation          |
