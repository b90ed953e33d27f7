package apitest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// folderDB is a database that may load the files of a folder.
type folderDB struct {
	*testing.T
	*cgdb.DB
	dir string
}

func newFolderDB(t *testing.T, files map[string]string, options ...cgdb.Option) folderDB {
	t.Helper()
	f := folderDB{T: t, dir: filepath.Join(t.TempDir(), "files")}
	f.check(os.Mkdir(f.dir, 0o755))
	for name, text := range files {
		f.write(name, text)
	}
	db, err := cgdb.OpenTemporary(append(options, cgdb.WithFiles(f.dir))...)
	f.check(err)
	t.Cleanup(func() { db.Close() })
	f.DB = db
	return f
}

func (f folderDB) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folderDB) write(name, text string) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.check(os.MkdirAll(filepath.Dir(path), 0o755))
	f.check(os.WriteFile(path, []byte(text), 0o644))
}

// run spells the rows with their types, and gives the notices.
func (f folderDB) run(statement string) (spelt string, notices []string, err error) {
	rows, err := f.Query(f.Context(), statement, nil)
	if err != nil {
		return "", nil, err
	}
	var lines []string
	for rows.Next() {
		values, _ := rows.Values()
		lines = append(lines, spell(values))
	}
	return strings.Join(lines, " "), rows.Result().Notices, rows.Close()
}

func spell(v any) string {
	switch v := v.(type) {
	case string:
		return fmt.Sprintf("%q", v)
	case float64:
		return fmt.Sprintf("%.1f", v)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = spell(item)
		}
		return fmt.Sprint(items)
	case map[string]any:
		fields := map[string]string{}
		for key, item := range v {
			fields[key] = spell(item)
		}
		return fmt.Sprint(fields)
	}
	return fmt.Sprint(v)
}

func (f folderDB) expect(statement, want string) {
	f.Helper()
	got, _, err := f.run(statement)
	if err != nil || got != want {
		f.Errorf("%s\n got %s, %v\nwant %s", statement, got, err, want)
	}
}

func (f folderDB) expectError(statement string, parts ...string) {
	f.Helper()
	got, _, err := f.run(statement)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			f.Errorf("%s\n got %s, %v\nwant an error with %s", statement, got, err, part)
		}
	}
}

func (f folderDB) expectNotice(statement, part string) {
	f.Helper()
	_, notices, err := f.run(statement)
	if err != nil || !strings.Contains(strings.Join(notices, "\n"), part) {
		f.Errorf("%s\n got %q, %v\nwant a notice with %s", statement, notices, err, part)
	}
}

// numberedRows gives a header, and a line for each number from 0.
func numberedRows(header string, count int, line func(i int) string) string {
	lines := []string{header}
	for i := range count {
		lines = append(lines, line(i))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestLoadCSV(t *testing.T) {
	f := newFolderDB(t, map[string]string{
		"people.csv":  "\uFEFFname,age\r\n\"Lee, Ann\",34\r\n\r\n\"Bo\nB\",\r\nCy\r\n",
		"a b.csv":     "x;y\n1;2\n",
		"long.csv":    "a,b\n1,2,3\n",
		"open.csv":    "a,b\n1,2\n3,\"4\n",
		"latin.csv":   "a\nok\ncaf\xe9\n",
		"nothing.csv": "",
	})
	f.expect("LOAD CSV FROM 'people.csv' AS row RETURN row", `[["name" "age"]] [["Lee, Ann" "34"]] [["Bo\nB" <nil>]] [["Cy"]]`)
	f.expect("load csv with headers from 'file:///people.csv' as row RETURN row, linenumber(), file() SKIP 1",
		`[map[age:<nil> name:"Bo\nB"] 4 "people.csv"] [map[age:<nil> name:"Cy"] 6 "people.csv"]`)
	f.expect("LOAD CSV WITH HEADERS FROM 'file:///a%20b.csv' AS row FIELDTERMINATOR ';' RETURN row.y", `["2"]`)
	f.expect("UNWIND ['long', 'nothing'] AS name LOAD CSV FROM name + '.csv' AS row RETURN count(*)", "[2]")
	f.expect("RETURN linenumber(), file()", "[<nil> <nil>]")
	f.expect("WITH 1 AS load, 2 AS from, 3 AS rows, 4 AS csv RETURN load + from + rows + csv AS transactions", "[10]")
	f.expectNotice("LOAD CSV WITH HEADERS FROM 'people.csv' AS row RETURN row.nmae", "did you mean name?")
	f.expectNotice("LOAD CSV WITH HEADERS FROM 'a b.csv' AS row RETURN row.x", "FIELDTERMINATOR")
	f.expectNotice("LOAD CSV WITH HEADERS FROM 'long.csv' AS row RETURN row.a", "long.csv:2: the row has 3 cells")
	f.expectError("LOAD CSV WITH HEADERS FROM 'people.csv' AS row MERGE (:P {name: row.Name})", "people.csv:2", "did you mean name?")
	f.expectError("LOAD CSV FROM 'open.csv' AS row CREATE ()", "open.csv:3:")
	f.expectError("LOAD CSV FROM 'latin.csv' AS row CREATE ()", "latin.csv:3:", "save the file as UTF-8")
	f.expectError("LOAD CSV FROM 'people.csv' AS row FIELDTERMINATOR 'ab' RETURN row", "FIELDTERMINATOR must be")
	f.expectError("LOAD CSV FROM 'people.csv' AS row RETURN row.name", "WITH HEADERS")
	f.expectError("LOAD CSV FROM null AS row RETURN row", "expected string")
	f.expectError("LOAD CSV FROM 'https://example.invalid/a.csv' AS row RETURN row", "never a URL", "download")
	f.expectError("USING PERIODIC COMMIT 500 LOAD CSV FROM 'people.csv' AS row CREATE ()", "IN TRANSACTIONS")
	f.expect("MATCH (n) RETURN count(n)", "[0]")
}

func TestLoadFrom(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	fmt.Fprint(zip, "Name;Score;ok\nAnn;1,5;true\nBo;NA;false\n")
	zip.Close()
	f := newFolderDB(t, map[string]string{
		"scores.csv.gz":              packed.String(),
		"words.csv":                  "name,city\nAnn,Oslo\nBo,Rome\n",
		"one.csv":                    "name\nAnn Lee\nBo Li\n",
		"edges.txt":                  "# a comment\n1 2\n2 3\n",
		"declared.csv":               ":START_ID,zip:string,n:float\n7,12,3\n",
		"short.csv":                  "a,b\n1,2\n3,4,5\n",
		"header.csv":                 "account,device\n",
		"graph.gml":                  "graph [\n]",
		"parts/day=1/part-0.csv":     "id,amount\n1,2\n",
		"parts/day=2/part-0.csv":     "id,amount\nx,2.5\n",
		"parts/day=2/_SUCCESS":       "",
		"delta/part-0.csv":           "id\n1\n",
		"delta/_delta_log/0000.json": "{}",
	})
	f.expect("LOAD FROM 'scores.csv.gz' AS row RETURN row", `[map[Name:"Ann" Score:1.5 ok:true]] [map[Name:"Bo" Score:<nil> ok:false]]`)
	f.expect("LOAD FROM 'words.csv' AS row RETURN row LIMIT 1", `[map[city:"Oslo" name:"Ann"]]`)
	f.expect("LOAD FROM 'words.csv' AS row RETURN row.column2 LIMIT 1", `["city"]`)
	f.expect("LOAD FROM 'words.csv' AS row RETURN row['absent'] LIMIT 1", `[<nil>]`)
	f.expect("LOAD FROM 'one.csv' AS row RETURN row.name", `["Ann Lee"] ["Bo Li"]`)
	f.expect("LOAD FROM 'edges.txt' AS row RETURN row, linenumber()", `[map[column1:1 column2:2] 2] [map[column1:2 column2:3] 3]`)
	f.expect("LOAD FROM 'declared.csv' AS row RETURN row", `[map[:START_ID:7 n:3.0 zip:"12"]]`)
	f.expect("LOAD FROM 'header.csv' AS row RETURN row.account", ``)
	f.expect("LOAD FROM 'parts' AS row RETURN row", `[map[amount:2.0 day:1 id:"1"]] [map[amount:2.5 day:2 id:"x"]]`)
	f.expectError("LOAD FROM 'words.csv' AS row CREATE ({city: row.citty})", "words.csv: there is no column named citty", "did you mean city?")
	f.expectError("LOAD FROM 'short.csv' AS row CALL (row) { CREATE () } IN TRANSACTIONS OF 1 ROW", "short.csv:3:", "no rows were committed")
	f.expectError("LOAD FROM 'graph.gml' AS row RETURN row", "use import")
	f.expectError("LOAD FROM 'delta' AS row RETURN row", "Delta Lake")
	f.expectError("LOAD FROM 'absent.csv' AS row RETURN row", "absent.csv: no such file")
	f.expectError("LOAD FROM 'words.csv' RETURN *", "AS row")
	f.expect("MATCH (n) RETURN count(n)", "[0]")
}

// The cell that decides each column's type comes several batches after the first row.
func TestLoadFromTypesAsImportDoes(t *testing.T) {
	const rows = 30_000
	text := numberedRows("id,code,amount,grouped,flag,late", rows, func(i int) string {
		return fmt.Sprintf(`%d,%[1]d,%[1]d,"1,234",true,`, i)
	})
	f := newFolderDB(t, map[string]string{"t.csv": text + `-5,007,0.5,"1,234,567",maybe,7` + "\n"})
	_, err := f.Import(t.Context(), []string{filepath.Join(f.dir, "t.csv")}, cgdb.ImportOptions{ID: "id"})
	f.check(err)
	_, err = f.Export(t.Context(), filepath.Join(f.dir, "out.parquet"), cgdb.ExportOptions{})
	f.check(err)
	const columns = " RETURN n.id, n.code, n.amount, n.grouped, n.flag, n.late ORDER BY n.id"
	imported, _, err := f.run("MATCH (n)" + columns)
	f.check(err)
	if !strings.Contains(imported, `[0 "0" 0.0 1234 "true" <nil>]`) {
		t.Errorf("import gave %.200s", imported)
	}
	for _, path := range []string{"t.csv", "out.vertices.parquet"} {
		loaded, _, err := f.run("LOAD FROM '" + path + "' AS n" + columns)
		if err != nil || loaded != imported {
			t.Errorf("%s gave %.200s, %v; but import %.200s", path, loaded, err, imported)
		}
	}
	f.expectNotice("LOAD FROM 't.csv' AS row RETURN row.code LIMIT 1", `the column "code" is text, because line 30002`)
}

func TestLoadErrorsNameTheRow(t *testing.T) {
	f := newFolderDB(t, map[string]string{"n.csv": "id,n\n1,1\n2,0\n3,1\n"})
	f.expectError("LOAD FROM 'n.csv' AS row RETURN 1 / row.n", "n.csv:3")
	f.expectError("LOAD FROM 'n.csv' AS row CREATE (a) WITH * MATCH (b) SET b.x = 1 / row.n", "n.csv:3")
	f.expectError("LOAD FROM 'n.csv' AS row WITH row ORDER BY row.id DESC CREATE ({x: 1 / row.n})", "n.csv:3")
	_, _, err := f.run("LOAD FROM 'n.csv' AS row WITH row ORDER BY row.id WITH min(row.n) AS least RETURN 1 / least")
	if !errors.Is(err, cgdb.ErrArithmetic) || strings.Contains(err.Error(), "n.csv:") {
		t.Errorf("an error after the last row: %v", err)
	}
}

func TestLoadIsRefusedByDefault(t *testing.T) {
	f := newFolderDB(t, map[string]string{"a.csv": "x\n1\n"})
	t.Chdir(f.dir)
	for _, options := range [][]cgdb.Option{nil, {cgdb.WithFiles("")}} {
		db, err := cgdb.OpenTemporary(options...)
		f.check(err)
		defer db.Close()
		closed := folderDB{T: t, DB: db}
		closed.expectError("LOAD FROM 'a.csv' AS row RETURN row", "WithFiles(dir)")
		closed.expectError("RETURN COUNT { LOAD CSV FROM 'a.csv' AS row }", "WithFiles(dir)")
		closed.expectError("PROFILE LOAD CSV FROM 'a.csv' AS row CREATE ()", "WithFiles(dir)")
	}
}

func TestLoadStaysInItsFolder(t *testing.T) {
	f := newFolderDB(t, map[string]string{
		"in.csv": "id\n1\n", "sub/x": "", "file/part-0.csv": "id\n1\n", "dir/day=1/part-0.csv": "id\n1\n",
		"../out/part-0.csv": "id\nsecret\n", "../files-too/a.csv": "id\nsecret\n",
	})
	outside := filepath.Join(filepath.Dir(f.dir), "out")
	secret := filepath.Join(outside, "part-0.csv")
	for link, target := range map[string]string{
		"absolute.csv": secret, "relative.csv": "../out/part-0.csv", "away": "../out",
		"file/part-1.csv": "../../out/part-0.csv", "dir/day=2": outside, "sub/inside.csv": "../in.csv",
	} {
		if err := os.Symlink(target, filepath.Join(f.dir, link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	load := func(clause, path string) (got int, err error) {
		err = f.QueryRow(t.Context(), clause+" FROM $path AS row RETURN count(*)", cgdb.Params{"path": path}).Scan(&got)
		return got, err
	}
	for _, clause := range []string{"LOAD", "LOAD CSV WITH HEADERS"} {
		inside := filepath.Join(f.dir, "in.csv")
		for _, path := range []string{"in.csv", "sub/../in.csv", "sub/inside.csv", inside, "file://" + filepath.ToSlash(inside)} {
			if got, err := load(clause, path); got != 1 {
				t.Errorf("%s FROM %s: %d rows, %v", clause, path, got, err)
			}
		}
		for _, path := range []string{
			"../out/part-0.csv", "sub/../../out/part-0.csv", "../out/absent.csv", "../out", "..", secret, f.dir + "-too/a.csv",
			"absolute.csv", "relative.csv", "away", "away/part-0.csv", "file:///../out/part-0.csv", "file:///%2e%2e/out/part-0.csv", "../out/*.csv",
		} {
			if _, err := load(clause, path); err == nil || !strings.Contains(err.Error(), "outside the folder") {
				t.Errorf("%s FROM %s: %v", clause, path, err)
			}
		}
		for _, path := range []string{"file://" + filepath.ToSlash(secret), "*/part-0.csv", "file", "dir", "-"} {
			if _, err := load(clause, path); !errors.Is(err, cgdb.ErrInput) {
				t.Errorf("%s FROM %s: %v", clause, path, err)
			}
		}
	}
}
