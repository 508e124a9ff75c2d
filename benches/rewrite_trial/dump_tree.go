// Reads a JSON array of sources and prints the tree of each without parentheses, or null for a syntax error.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strconv"
	"strings"
)

func formatSource(source string) any {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	var output strings.Builder
	var closers []string
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil {
			output.WriteString(closers[len(closers)-1])
			closers = closers[:len(closers)-1]
			return true
		}
		var label any = ""
		switch node := node.(type) {
		case *ast.ParenExpr:
			closers = append(closers, "")
			return true
		case *ast.Ident:
			label = node.Name
		case *ast.BinaryExpr:
			label = node.Op
		case *ast.UnaryExpr:
			label = node.Op
		case *ast.BasicLit:
			label = node.Value
			if value, err := strconv.Unquote(node.Value); err == nil {
				label = strconv.Quote(value)
			}
		}
		fmt.Fprintf(&output, "(%T %v", node, label)
		closers = append(closers, ")")
		return true
	})
	return output.String()
}

func main() {
	var sources []string
	if err := json.NewDecoder(os.Stdin).Decode(&sources); err != nil {
		panic(err)
	}
	trees := []any{}
	for _, source := range sources {
		trees = append(trees, formatSource(source))
	}
	if err := json.NewEncoder(os.Stdout).Encode(trees); err != nil {
		panic(err)
	}
}
