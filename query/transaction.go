package query

import (
	"strings"

	"github.com/cgdb/cgdb/query/ast"
)

// TransactionAction returns "" for any text but a valid BEGIN, COMMIT or ROLLBACK. It spares other text the parser.
func TransactionAction(text string) ast.Action {
	for token := range Tokens(text) {
		switch action := ast.Action(strings.ToUpper(token.Text)); {
		case action == ast.Begin || action == ast.Commit || action == ast.Rollback:
			if statement, err := Parse(text); err == nil {
				return statement.Body.(*ast.Transaction).Action
			}
			return ""
		case token.Kind != Comment:
			return ""
		}
	}
	return ""
}
