package httpcheck

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/config"
)

func expecting(t *testing.T, text string) *expectation {
	t.Helper()
	var test executor.Test
	test.HTTP = &config.HTTPCheck{}
	if err := yaml.Unmarshal([]byte(text), &test.HTTP.Expect); err != nil {
		t.Fatal(err)
	}
	expected, err := readExpectation(test)
	if err != nil {
		t.Fatal(err)
	}
	return expected
}

func response(status int, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Vary": {"Accept", "Origin"}}, Body: io.NopCloser(strings.NewReader(body))}
}

func TestJudgingAReply(t *testing.T) {
	for _, c := range []struct {
		expect     string
		status     int
		body, want string
	}{
		{`{}`, 204, ``, ``},
		{`{}`, 302, ``, `status: wanted 2xx, got 302`},
		{`{status: 4XX}`, 404, ``, ``},
		{`{status: '200, 4xx'}`, 404, ``, ``},
		{`{status: '2xx,4xx'}`, 503, ``, `status: wanted 2xx,4xx, got 503`},
		{`{status: '200'}`, 201, ``, `status: wanted 200, got 201`},
		{`{body: tea}`, 500, `tea`, `status: wanted 2xx, got 500`},
		{`{cel: status == 404}`, 404, ``, `status: wanted 2xx, got 404`},
		{`{body: ^t}`, 200, `tea`, ``},
		{`{body: ^e}`, 200, `tea`, "body: wanted a match of `^e`, got \"tea\""},
		{`{headers: {vary: ^Origin$}}`, 200, ``, ``},
		{`{headers: {ETag: .*}}`, 200, ``, "header ETag: wanted a match of `.*`, got nothing"},
		{`{json: {cents: 350}}`, 200, `{"cents": 350.0, "name": "tea"}`, ``},
		{`{json: {cents: 350}}`, 200, `{"cents": "350"}`, `json.cents: wanted 350, got "350"`},
		{`{json: {}}`, 200, `<html>`, `body: wanted JSON, got "<html>"`},
		{`{json: {a: 1}}`, 200, `{"a": 1} and more`, `body: wanted JSON, got "{\"a\": 1} and more"`},
		{`{cel: "headers.vary == 'Accept, Origin' && body == 'x'"}`, 200, `x`, ``},
		{`{cel: '!has(json.error)'}`, 200, `oops`, `body: wanted JSON, got "oops"`},
		{`{cel: json.cents > 0}`, 200, `{"cents": 0}`, "wanted `json.cents > 0`, but json.cents is 0"},
		{`{cel: json.cents > 0}`, 200, `{"cents": "1"}`, "`json.cents > 0` cannot be evaluated: no such overload"},
	} {
		expected := expecting(t, c.expect)
		reply, err := expected.read(response(c.status, c.body)) //nolint:bodyclose // it is a text in memory
		got := ""
		if found := expected.judge(t.Context(), reply).Found; found != nil {
			got = found.Finding
		}
		if got != c.want || err != nil {
			t.Errorf("%s of %d %s: got %q and %v, want %q", c.expect, c.status, c.body, got, err, c.want)
		}
	}
}

func TestOnlyABodyThatIsJudgedHasALimit(t *testing.T) {
	for expect, want := range map[string]error{`{}`: nil, `{body: x}`: errTooLarge, `{cel: body != ''}`: errTooLarge} {
		_, err := expecting(t, expect).read(response(200, strings.Repeat("x", largestBody+1))) //nolint:bodyclose // it is a text in memory
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", expect, err, want)
		}
	}
}
