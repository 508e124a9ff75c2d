// Prints the definition that go/types resolves for each call in the files listed on stdin, for linux/amd64 without cgo.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

type row struct {
	Path        string  `json:"path"`
	Line        int     `json:"line"`
	Col         int     `json:"col"`
	Name        string  `json:"name"`
	Definitions [][]any `json:"definitions"`
	Form        string  `json:"form"`
}

// A unit is a directory's package, its in-package tests, or its external tests.
type unit struct{ directory, kind string }

var (
	fileSet         = token.NewFileSet()
	sources         = map[string][]byte{}
	units           = map[unit][]*ast.File{}
	directories     = map[string]string{} // keyed by import path
	packages        = map[string]*types.Package{}
	stdImporter     = importer.ForCompiler(fileSet, "source", nil)
	moduleDirective = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	encoder         = json.NewEncoder(os.Stdout)
)

func getImportPath(directory string) string {
	manifest, _ := os.ReadFile(path.Join(directory, "go.mod"))
	if match := moduleDirective.FindSubmatch(manifest); match != nil {
		return string(match[1])
	}
	if directory == "." {
		return ""
	}
	return path.Join(getImportPath(path.Dir(directory)), path.Base(directory))
}

// projectImporter imports from the project, or else from the standard library. It never fetches a module.
type projectImporter struct{}

func (projectImporter) Import(name string) (*types.Package, error) {
	if directory, ok := directories[name]; ok {
		if _, started := packages[name]; !started {
			packages[name] = nil
			packages[name] = checkPackage(name, nil, units[unit{directory, "package"}])
		}
		if packages[name] != nil {
			return packages[name], nil
		}
	} else if _, err := os.Stat(path.Join(build.Default.GOROOT, "src", name)); err == nil {
		return stdImporter.Import(name)
	}
	return nil, errors.New("package not found in the project or the standard library: " + name)
}

// checkPackage type-checks files together with contextFiles, and prints the rows of files only.
func checkPackage(name string, contextFiles, files []*ast.File) *types.Package {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: projectImporter{}, FakeImportC: true, Error: func(error) {}}
	pkg, _ := config.Check(name, fileSet, append(append([]*ast.File{}, contextFiles...), files...), info)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				printCall(call.Fun, info, false)
			}
			return true
		})
	}
	return pkg
}

func printCall(callee ast.Expr, info *types.Info, isIndexed bool) {
	switch callee := callee.(type) {
	case *ast.Ident:
		printRow(callee, info.Uses[callee], "plain", isIndexed)
	case *ast.SelectorExpr:
		printRow(callee.Sel, info.Uses[callee.Sel], "member", isIndexed)
	case *ast.IndexExpr:
		printCall(callee.X, info, true)
	case *ast.IndexListExpr:
		printCall(callee.X, info, true)
	}
}

func printRow(name *ast.Ident, object types.Object, form string, isIndexed bool) {
	if object == nil {
		return
	}
	if v, ok := object.(*types.Var); ok && (isIndexed || (!v.IsField() && v.Parent() != v.Pkg().Scope())) {
		return
	}
	definitions := [][]any{}
	if target := fileSet.PositionFor(object.Pos(), false); sources[target.Filename] != nil {
		definitions = append(definitions, []any{target.Filename, target.Line})
	}
	position := fileSet.PositionFor(name.Pos(), false)
	col := utf8.RuneCount(sources[position.Filename][position.Offset-position.Column+1:position.Offset]) + 1
	if err := encoder.Encode(row{position.Filename, position.Line, col, name.Name, definitions, form}); err != nil {
		log.Fatal(err)
	}
}

func loadFile(name string) {
	directory := path.Dir(name)
	if matches, _ := build.Default.MatchFile(directory, path.Base(name)); !matches {
		return
	}
	sources[name], _ = os.ReadFile(name)
	file, err := parser.ParseFile(fileSet, name, sources[name], parser.SkipObjectResolution)
	if err != nil {
		return
	}
	key := unit{directory, "package"}
	if strings.HasSuffix(file.Name.Name, "_test") {
		key.kind = "external"
	} else if strings.HasSuffix(name, "_test.go") {
		key.kind = "tests"
	}
	units[key] = append(units[key], file)
	directories[getImportPath(directory)] = directory
}

func main() {
	build.Default.GOOS, build.Default.GOARCH, build.Default.CgoEnabled = "linux", "amd64", false
	for names := bufio.NewScanner(os.Stdin); names.Scan(); {
		loadFile(names.Text())
	}
	for name, directory := range directories {
		_, _ = projectImporter{}.Import(name)
		if tests := units[unit{directory, "tests"}]; tests != nil {
			checkPackage(name, units[unit{directory, "package"}], tests)
		}
		checkPackage(name+"_test", nil, units[unit{directory, "external"}])
	}
}
