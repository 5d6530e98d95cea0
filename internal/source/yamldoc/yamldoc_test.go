package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/source/textfile"
)

func parse(text string) ([]*Node, error) {
	file, err := textfile.ReadFrom("f", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Parse(file)
}

func utf16(text string, bigEndian bool) string {
	var out []byte
	for _, r := range text {
		if bigEndian {
			out = append(out, byte(r>>8), byte(r))
		} else {
			out = append(out, byte(r), byte(r>>8))
		}
	}
	return string(out)
}

func TestWaysToSaveOneDocument(t *testing.T) {
	const clean, want = "a: é\nb: {c: 1, d: [x]}\n", `{"a":"é","b":{"c":1,"d":["x"]}}`
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM":             "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":        utf16("\ufeff"+clean, false),
		"UTF-16BE":        utf16("\ufeff"+clean, true),
		"UTF-16, no mark": utf16(clean, false),
		"empty documents": "---\n# nothing\n---\n" + clean + "---\n...\n",
		"merge keys":      "a: é\nb: {c: 1, <<: [{c: 2, d: [x]}, {d: y}]}",
		"JSON with tabs":  "{\n\t\"a\": \"\\u00e9\",\n\t\"b\": {\"c\": 1, \"d\": [\"x\"]}\n}",
	} {
		documents, err := parse(text)
		if err != nil || len(documents) != 1 || string(documents[0].JSON()) != want {
			t.Errorf("%s: got %v, %v", name, documents, err)
		}
	}
}

func TestJSONThatYAMLRefuses(t *testing.T) {
	documents, err := parse("{\"a\":\n  [1, \"\\ud83d\\ude00\\/\"]}")
	if err != nil {
		t.Fatal(err)
	}
	if n := documents[0].Get("a", "1"); n.Text != "😀/" || n.Pos.String() != "f:2:7" {
		t.Errorf("got %q at %s", n.Text, n.Pos)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		"a:\n\tb: 1":         "f:2:1: this line is indented with a tab",
		"a: 1\nb: 2\na: 3":   `f:3:1: key "a" is already set on line 1`,
		`{"a": 1, "a": 2}`:   `f:1:10: key "a" is already set`,
		"a: [1\nb: 2":        "f:2:2: invalid YAML",
		"```yaml\na: 1\n```": "f:1:1: this is a Markdown code fence",
		"a:\u00a01\nb: 2":    "f:1:3: this is a no-break space",
		"a: *nowhere":        "f:1:4: invalid YAML",
		"a: &x [*x]":         "f:1:8: alias *x is inside the value that it names",
		"a: {{.Name}}":       "put it in quotes",
		"a: caf\xe9":         "f:1:7: byte 0xe9 is not UTF-8",
		bomb:                 "exceeds the limit of 1000000 values",

		strings.Repeat("[", 101) + strings.Repeat("]", 101): "deeper than the limit",
		strings.Repeat("- ", 200) + "x":                     "deeper than the limit",
		strings.Repeat("[", 100000):                         "deeper than the limit",
		strings.Repeat("#", textfile.MaxSize+1):             "larger than the limit of 16 MiB",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %.200v, want %q", text, err, want)
		}
	}
}

func conformContainer(t *testing.T, text string) (string, error) {
	t.Helper()
	documents, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var c Checker
	out := Conform[corev1.Container](&c, documents[0], "the container")
	return string(out.JSON()), c.Problems.Err()
}

func TestScalarsKeepTheirSpelling(t *testing.T) {
	got, err := conformContainer(t, `{args: [1.10, 010, 1e3, true, no, ~, 2024-01-02], tty: yes, ports: [{containerPort: "80"}], resources: {limits: {cpu: 0.5}}}`)
	want := `{"args":["1.10","010","1e3","true","no","~","2024-01-02"],"tty":true,"ports":[{"containerPort":80}],"resources":{"limits":{"cpu":0.5}}}`
	if err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEveryMismatchIsPlaced(t *testing.T) {
	_, err := conformContainer(t, "comand: [x]\nargs: run it\nresources:\n  limits: {memory: lots}\nports: [{containerPort: 99999999999}]\ncommand:\n- echo a: b")
	for _, want := range []string{
		"f:1:1: unknown key \"comand\" in the container; did you mean \"command\"?\n    1 | comand: [x]\n      | ^\n",
		`f:2:7: args must be a list, not "run it"`, "f:4:20: invalid memory", "f:5:25: containerPort must be a whole number",
		`f:7:3: an item of command must be a string; text that holds ": " needs quotes`,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in:\n%v", want, err)
		}
	}
}
