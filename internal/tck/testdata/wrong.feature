Feature: Scenarios that the runner must fail

  Scenario: a column's name
    When executing query:
      """
      RETURN 1 AS a
      """
    Then the result should be, in any order:
      | b |
      | 1 |

  Scenario: a number's type
    When executing query:
      """
      RETURN 1 AS a
      """
    Then the result should be, in any order:
      | a |
      | 1.0 |

  Scenario: a repeated row
    When executing query:
      """
      UNWIND [1, 1] AS a RETURN a
      """
    Then the result should be, in any order:
      | a |
      | 1 |

  Scenario: the order of rows
    When executing query:
      """
      UNWIND [1, 2] AS a RETURN a
      """
    Then the result should be, in order:
      | a |
      | 2 |
      | 1 |

  Scenario: the order of a list
    When executing query:
      """
      RETURN [1, 2] AS a
      """
    Then the result should be, in any order:
      | a |
      | [2, 1] |

  Scenario: a path's direction
    When executing query:
      """
      CREATE a = ()-[:T]->() RETURN a
      """
    Then the result should be, in any order:
      | a |
      | <()<-[:T]-()> |

  Scenario: a side effect
    When executing query:
      """
      CREATE ()
      """
    Then the result should be empty
    And no side effects

  Scenario: an error
    When executing query:
      """
      RETURN x
      """
    Then the result should be empty

  Scenario: an error's class
    When executing query:
      """
      RETURN x
      """
    Then a TypeError should be raised at compile time: UndefinedVariable

  Scenario: an error's phase
    When executing query:
      """
      RETURN x
      """
    Then a SyntaxError should be raised at runtime: UndefinedVariable

  Scenario: an error's detail
    When executing query:
      """
      RETURN x
      """
    Then a SyntaxError should be raised at compile time: UnknownFunction
