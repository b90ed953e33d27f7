Feature: Operators and literals

  Scenario Outline: Logic, comparison and precedence
    Given an empty graph
    When executing query:
      """
      RETURN <expression> AS v
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | expression                                                                                 | v                                           |
      | NOT null                                                                                   | null                                        |
      | NOT NOT NOT false                                                                          | true                                        |
      | [NOT (true OR null), NOT (false AND null), true XOR null]                                  | [false, true, null]                         |
      | [1 < 1.5, 'a' < 1, [1, 0] >= [1], [1, null] >= [1], [1, 2] >= [1, null], [1, 2] >= [3, null]] | [true, null, true, true, null, false]       |
      | [0.0 / 0.0 > 1, 0.0 / 0.0 <= 0.0 / 0.0, 0.0 / 0.0 < 'a', {} < {}]                          | [false, false, null, null]                  |
      | [1 < 2 < 3, 1 < 3 < 2, 1 < null < 0, 2 < 1 < null]                                         | [true, false, null, false]                  |
      | [null = null, null <> null, null IN [], null IN [1], 1 IN [1, null], 5 IN [1, null], 1 IN null] | [null, null, false, null, true, null, null] |
      | [[1], [2, 3]] + [5, [6, 7], 10][2]                                                         | [[1], [2, 3], 10]                           |
      | [[1], [2, 3]] + [5, [6, 7], [8, 9]][1..3]                                                  | [[1], [2, 3], [6, 7], [8, 9]]               |
      | [[1] + 2 IN [3] + 4, [1] + (2 IN [3]) + 4]                                                 | [false, [1, false, 4]]                      |
      | [[1, 2] = [3, 4] IN [[3, 4], false], ([1, 2] = [3, 4]) IN [[3, 4], false]]                 | [false, true]                               |
      | [[1, 2] < [3, 4] IN [[3, 4], false], [1, 2] <> [3, 4] IN [[3, 4], false]]                  | [null, true]                                |
      | ['abc' ENDS WITH '', 'abc' ENDS WITH 'C', 'a\\n' ENDS WITH '\\n', 1 ENDS WITH 'a', 'a' ENDS WITH null] | [true, false, true, null, null]             |
      | ['abc' =~ 'b', 'abc' =~ 'a\|abc', 'ABC' =~ '(?i)a.*', 'a1' =~ '\\\\w\\\\d', 1 =~ '1']      | [false, true, true, true, null]             |

  Scenario Outline: Arithmetic
    Given an empty graph
    When executing query:
      """
      RETURN <expression> AS v
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | expression                                                                   | v                                                                |
      | [7 / 2, -7 / 2, -7 % 2, 7.5 % 2, 2 ^ 3, 1 / 0.0]                             | [3, -3, -1, 1.5, 8.0, Inf]                                       |
      | [9223372036854775806 + 1, -9223372036854775807 - 1, 3037000499 * 3037000499] | [9223372036854775807, -9223372036854775808, 9223372030926249001] |
      | ['a' + 1, 1.0 + 'a', 'a' + null, 0 + [1], [1] + null]                        | ['a1', '1.0a', null, [0, 1], null]                               |

  Scenario Outline: Maps
    Given an empty graph
    When executing query:
      """
      RETURN <expression> AS v
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | expression                                                             | v                                                      |
      | {}                                                                     | {}                                                     |
      | {abc: 1, ABC: 2, `a b`: -0x1f, k: -.1e-5, null: null}                  | {abc: 1, ABC: 2, `a b`: -31, k: -0.000001, null: null} |
      | {a: {b: {c: [{}, ' { ']}}}                                             | {a: {b: {c: [{}, ' { ']}}}                             |
      | [{a: 1}['a'], {a: 1}['A'], {a: 1}[null], null['a'], {null: 1}['null']] | [1, null, null, null, 1]                               |

  Scenario Outline: Refusals
    Given an empty graph
    When executing query:
      """
      <query>
      """
    Then a <class> should be raised at <phase>: <detail>

    Examples:
      | query                                                         | class           | phase        | detail                      |
      | RETURN NOT 0                                                  | SyntaxError     | compile time | InvalidArgumentType         |
      | RETURN NOT 'true'                                             | SyntaxError     | compile time | InvalidArgumentType         |
      | RETURN NOT [true]                                             | SyntaxError     | compile time | InvalidArgumentType         |
      | RETURN NOT {a: true}                                          | SyntaxError     | compile time | InvalidArgumentType         |
      | RETURN NOT {``: ''}                                           | SyntaxError     | compile time | InvalidArgumentType         |
      | RETURN {k1: k2}                                               | SyntaxError     | compile time | UndefinedVariable           |
      | RETURN {1}                                                    | SyntaxError     | compile time | UnexpectedSyntax            |
      | RETURN {{}}                                                   | SyntaxError     | compile time | UnexpectedSyntax            |
      | UNWIND [{a: 1}, 0] AS m RETURN m[0]                           | TypeError       | runtime      | MapElementAccessByNonString |
      | UNWIND [100, []] AS m RETURN m[0]                             | TypeError       | runtime      | InvalidArgumentType         |
      | RETURN 9223372036854775807 + 1                                | ArithmeticError | any time     | IntegerOverflow             |
      | RETURN -9223372036854775808 - 1                               | ArithmeticError | any time     | IntegerOverflow             |
      | RETURN -1 * -9223372036854775808                              | ArithmeticError | any time     | IntegerOverflow             |
      | RETURN 4294967296 * 4294967296                                | ArithmeticError | any time     | IntegerOverflow             |
      | RETURN -9223372036854775808 / -1                              | ArithmeticError | any time     | IntegerOverflow             |
      | RETURN abs(-9223372036854775808)                              | ArithmeticError | any time     | IntegerOverflow             |
      | RETURN 1 % 0                                                  | ArithmeticError | any time     | DivisionByZero              |
      | RETURN 'a' =~ 'a)\|(b'                                        | ArgumentError   | any time     | InvalidArgumentValue        |
      | RETURN 'a' =~ reduce(s = 'a', x IN range(1, 17) \| s + s)     | LimitExceeded   | any time     | *                           |
      | RETURN size(range(1, 1000000000000))                          | LimitExceeded   | any time     | *                           |
      | RETURN size(range(-9223372036854775808, 9223372036854775807)) | LimitExceeded   | any time     | *                           |
      | RETURN reduce(a = [], x IN range(1, 5000) \| [a]) IS NULL     | LimitExceeded   | any time     | *                           |
