Feature: Functions and aggregates

  Scenario Outline: Numbers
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
      | expression                                                                                 | v                                          |
      | [abs(-2), abs(-2.5), sign(-0.1), sign(0), ceil(1.1), floor(-1.1), sqrt(16)]                | [2, 2.5, -1, 0, 2.0, -2.0, 4.0]            |
      | [round(2.5), round(-2.5), round(0.49999999999999994), round(1.005, 2), round(-1.25, 1), round(7, 3)] | [3.0, -2.0, 0.0, 1.01, -1.3, 7.0]          |
      | [log(e()), log10(1000), log2(8), exp(0), degrees(pi()), radians(180) = pi(), isNaN(sqrt(-1))] | [1.0, 3.0, 3.0, 1.0, 180.0, true, true]    |
      | [sin(0), cos(0), tan(0), asin(1) * 2 = pi(), acos(1), atan(0), atan2(0, -1) = pi(), haversin(pi())] | [0.0, 1.0, 0.0, true, 0.0, 0.0, true, 1.0] |
      | [0 <= rand() < 1, timestamp() > 1600000000000, timestamp() = timestamp(), size(randomUUID())] | [true, true, true, 36]                     |

  Scenario Outline: Strings count characters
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
      | expression                                                                                 | v                                          |
      | [size('größe'), left('größe', 3), right('größe', 2), right('ab', 9), substring('größe', 2), substring('größe', 1, 2), substring('a', 5)] | [5, 'grö', 'ße', 'ab', 'öße', 'rö', '']    |
      | [toUpper('é'), toLower('É'), trim(' a '), lTrim(' a '), rTrim(' a '), reverse('aé')]       | ['É', 'é', 'a', 'a ', ' a', 'éa']          |
      | [replace('banana', 'an', 'o'), split('a,,b', ','), split('ab', ''), split(null, ',')]      | ['booa', ['a', '', 'b'], ['a', 'b'], null] |

  Scenario Outline: Lists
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
      | expression                                                                                 | v                                                          |
      | [size([]), size([[], []] + [[]]), size(null), head([]), last([1, 2]), tail([]), isEmpty({}), isEmpty('a')] | [0, 3, null, null, 2, [], true, false]                     |
      | [range(9223372036854775806, 9223372036854775807), range(3, 1, -2), range(1, null)]         | [[9223372036854775806, 9223372036854775807], [3, 1], null] |
      | [coalesce(null, 2, 3), nullIf(1, 1.0), nullIf(1, 2), reduce(s = 0, x IN [1, 2, 3] \| s * 10 + x), reduce(s = 0, x IN null \| 1)] | [2, null, 1, 123, null]                                    |

  Scenario Outline: Conversions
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
      | expression                                                                                 | v                                                   |
      | [toInteger(82.9), toInteger(-2.9), toInteger('2.9'), toInteger('foo'), toInteger(''), toInteger(true), toInteger(1e30)] | [82, -2, 2, null, null, 1, null]                    |
      | [toInteger('9007199254740993'), toFloat('1e3'), toFloat('nan'), toFloat('1_0'), toBoolean('TRUE'), toBoolean(0)] | [9007199254740993, 1000.0, null, null, true, false] |
      | [toIntegerOrNull([]), toStringOrNull({}), toFloatList(['1', 'x', null, true]), toStringList([1, 2.0])] | [null, null, [1.0, null, null, null], ['1', '2.0']] |

  Scenario Outline: Nodes and relationships
    Given an empty graph
    And having executed:
      """
      CREATE (:A {k: 1, l: [1, 2, 3]})-[:T {w: 2}]->()
      """
    When executing query:
      """
      MATCH (a)-[r]->(b)
      RETURN <expression> AS v
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | expression                                                                                 | v                                            |
      | [labels(a), labels(b), labels(null), labels([a, 1][0])]                                    | [['A'], [], null, ['A']]                     |
      | [a['k'], a['x'], r['w'], keys(r), startNode(r) = a, endNode(r) = b, exists(a.k), exists(b.k)] | [1, null, 2, ['w'], true, true, true, false] |
      | [size(a.l), size([(a)-->() \| 1]), size([(b)-[:T\|U]->() \| 1]), COUNT { (a)--() }, exists((b)-->())] | [3, 1, 0, 1, false]                          |
      | [a {.k, .x, b, n: 1}, r {.*, v: 1}]                                                        | [{k: 1, x: null, b: (), n: 1}, {w: 2, v: 1}] |

  Scenario Outline: Aggregates
    Given an empty graph
    When executing query:
      """
      UNWIND [9, 2, 4, 4, null, 4, 5, 5, 7] AS x
      RETURN <expression> AS v
      """
    Then the result should be, in order:
      | v   |
      | <v> |
    And no side effects

    Examples:
      | expression                                                                                 | v                               |
      | [percentileDisc(x, 0.0), percentileDisc(x, 0.5), percentileDisc(x, 0.51), percentileDisc(x, 1)] | [2, 4, 5, 9]                    |
      | [percentileCont(x, 0.0), percentileCont(x, 0.5), percentileCont(x, 1.0)]                   | [2.0, 4.5, 9.0]                 |
      | [round(stDevP(x), 9), round(stDev(x), 3), avg(x), sum(x), sum(DISTINCT x), count(x), count(*)] | [2.0, 2.138, 5.0, 40, 27, 8, 9] |
      | [sum(null), avg(null), min(null), stDev(null), percentileCont(null, 0.5), collect(null)]   | [0, null, null, 0.0, null, []]  |
      | avg(9223372036854775807)                                                                   | 9223372036854775807.0           |

  Scenario Outline: Refusals
    Given an empty graph
    And having executed:
      """
      CREATE (:A {k: 1})-[:T]->()
      """
    When executing query:
      """
      <query>
      """
    Then a <class> should be raised at <phase>: <detail>

    Examples:
      | query                                                                                      | class           | phase        | detail                   |
      | MATCH p = (a)-[*]->(b) RETURN size(p)                                                      | SyntaxError     | compile time | InvalidArgumentType      |
      | MATCH (a) RETURN size((a)-->())                                                            | SyntaxError     | compile time | UnexpectedSyntax         |
      | MATCH (a), (b) RETURN size(()--())                                                         | SyntaxError     | compile time | UnexpectedSyntax         |
      | MATCH p = (a) RETURN labels(p)                                                             | SyntaxError     | compile time | InvalidArgumentType      |
      | MATCH (a) WITH [a, 1] AS list RETURN labels(list[1])                                       | TypeError       | runtime      | InvalidArgumentValue     |
      | MATCH p = (n)-[r]->() RETURN [x IN [1, []] \| toInteger(x)]                                | TypeError       | runtime      | InvalidArgumentValue     |
      | MATCH p = (n)-[r]->() RETURN [x IN [1, p] \| toInteger(x)]                                 | TypeError       | runtime      | InvalidArgumentValue     |
      | MATCH (n) RETURN percentileCont(n.k, 1.1)                                                  | ArgumentError   | runtime      | NumberOutOfRange         |
      | MATCH (n) RETURN percentileDisc(n.k, -1)                                                   | ArgumentError   | runtime      | NumberOutOfRange         |
      | MATCH (n:A) WITH n, size([(n)-->() \| 1]) AS deg WHERE deg > 0 WITH deg LIMIT 100 RETURN percentileDisc(0.90, deg + 2), deg | ArgumentError   | runtime      | NumberOutOfRange         |
      | UNWIND [1, 2] AS x RETURN sum(9223372036854775807)                                         | ArithmeticError | runtime      | IntegerOverflow          |
      | RETURN left('a', -1)                                                                       | ArgumentError   | any time     | NumberOutOfRange         |
      | RETURN sqrt()                                                                              | SyntaxError     | compile time | InvalidNumberOfArguments |
