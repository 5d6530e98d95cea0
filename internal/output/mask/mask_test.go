package mask_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
)

func TestText(t *testing.T) {
	m := mask.New("s3cr3t/\"key\"\n", "abcd", "cdef", "{\n  first line\n}", "open sesame", "", " ")
	for text, want := range map[string]string{
		`a s3cr3t/"key" b`:       "a *** b",
		`"s3cr3t/\"key\""`:       `"***"`,
		"?t=s3cr3t%2F%22key%22":  "?t=***",
		"abcdef abcdabcd":        "*** ******",
		"{ first line }":         "{ *** }",
		"cut at s3cr3…":          "cut at ***…",
		"value: open\n  sesame.": "value: ***.",
		"nothing here":           "nothing here",
	} {
		if got := m.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		got := m.Text(base64.StdEncoding.EncodeToString([]byte(user + "open sesame")))
		if !strings.Contains(got, "***") || len(got) > 13 {
			t.Errorf("in base64 after %q: %s", user, got)
		}
	}
}

func TestEscapedColouredAndWrappedSecrets(t *testing.T) {
	long := strings.Repeat("Lorem-1psum", 9)
	m := mask.New(`p&ss"w<rd/x y+é'Z$$9`, long)
	wrapped := base64.StdEncoding.EncodeToString([]byte(long))
	for _, text := range []string{
		`p&ss\"w<rd/x y+\u00e9'Z$$9`, `p%26ss%22w%3Crd/x%20y%2B%C3%A9%27Z%24%249`, `p&amp;ss&quot;w&lt;rd/x y+é&#x27;Z$$9`, `p&ss"w<rd/x y+é'\''Z$$$$9`,
		"p&\x1b[01;31m\x1b[Kss\x1b[m\"w<rd/x y+é'Z$$9", wrapped[:76], wrapped[76:],
	} {
		if got := m.Text("<" + text + ">"); got != "<***>" {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestPiecesHideWhatTheWholeLineWould(t *testing.T) {
	m := mask.New("abéab", "bbc")
	proptest.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.StringOfN(rapid.SampledFrom([]rune("abcé")), 0, 90, -1), 1, 6).Draw(t, "pieces")
		var got strings.Builder
		sink := m.Sink(func(e result.Event) { got.WriteString(e.Text) })
		for i, piece := range pieces {
			sink(result.Event{Kind: result.Log, Source: "a", Text: piece, Partial: i < len(pieces)-1})
		}
		if want := m.Text(strings.Join(pieces, "")); got.String() != want {
			t.Fatalf("got %q, want %q", &got, want)
		}
	})
}

func TestNoFieldOfAResultKeepsASecret(t *testing.T) {
	const secret = "hunter22"
	d := &result.Diagnosis{Cause: secret, Evidence: []string{secret}, Fix: secret}
	v := result.Verdict{Diagnosis: d, LastLines: []string{secret}, Losses: []string{secret}}
	r := result.Resource{Name: secret, Inspect: []string{secret}, Remove: secret}
	v.Kept, v.Leftovers = []result.Resource{r}, []result.Leftover{{Resource: r, Cause: secret}}
	task := result.Task{Verdict: v, Attempts: []result.Attempt{{Verdict: v}}}
	mask.New(secret).Sink(func(e result.Event) {
		if text, _ := json.Marshal(e); strings.Contains(string(text), secret) || d.Cause != secret {
			t.Errorf("got %s, and the original says %q", text, d.Cause)
		}
	})(result.Event{Text: secret, Diagnosis: d, Resource: &r, Result: &task, Ended: &task.Attempts[0]})
}

func TestASecretIsFoundOnceEscapesAreStrippedAndWhereItWasCut(t *testing.T) {
	m := mask.New("s3cr3tTokenValue42")
	for text, want := range map[string]string{
		"s3cr3t\x1b[31mToken\x1b(B\x1b[mValue42":                  "***",
		"s3cr3t\x1b]8;;http://x\x1b\\Token\x1b]8;;\x1b\\Value42":  "***",
		"s3cr3t\x1b]0;title\aToken\x1b7\x1b[1 q\x0f\x00\rValue42": "***",
		"\x1bs3cr3t\x1b[0mTokenValue42":                           "\x1b***",
		"s3cr3tTok\x1b[3…":                                        "***\x1b[3…",
		"`echo s3cr3tTo…` failed":                                 "`echo ***…` failed",
		"5 | …kenValue42 oops":                                    "5 | …*** oops",
		"…cr3tTokenVal…":                                          "…***…",
	} {
		if got := m.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestASecretThatIsAddedLaterIsHiddenFromThenOn(t *testing.T) {
	m := mask.New()
	var got strings.Builder
	sink := m.Sink(func(e result.Event) { got.WriteString(e.Text) })
	writer := m.Writer(&got)
	err := m.Error(fmt.Errorf("hunter22: %w", io.EOF))

	m.Add("hunter22")

	sink.Progressf("hunter22 ")
	_, _ = io.WriteString(writer, "hunter22 ")
	if all := got.String() + err.Error(); all != "*** *** ***: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("got %q", all)
	}
}
