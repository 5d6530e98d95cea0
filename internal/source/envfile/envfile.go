// Package envfile reads dotenv files. The common libraries neither keep the
// order of variables nor say on which line a file is wrong.
package envfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
)

// Var is one variable.
type Var struct{ Name, Value string }

const (
	namePattern = `[A-Za-z_][A-Za-z0-9_.-]*`
	// mostProblems ends the reading of something that is no env file at all.
	mostProblems = 10
)

var (
	validName  = regexp.MustCompile(`^` + namePattern + `$`)
	assignment = regexp.MustCompile(`^(?:export[ \t]+)?(` + namePattern + `)[ \t]*[=:]`)
	comment    = regexp.MustCompile(`[ \t]#.*`)
	// special matches what is replaced in a value: an escape, ${NAME} or $NAME.
	special = regexp.MustCompile(`\\.|\$\{\w+\}|\$\w+`)
)

// ParseFlag reads the NAME=VALUE of a command line.
func ParseFlag(text string) (Var, error) {
	name, value, found := strings.Cut(text, "=")
	if !found || !validName.MatchString(name) {
		return Var{}, fmt.Errorf("what starts with %.4q is not of the form NAME=VALUE", name) // the rest may be a secret
	}
	return Var{name, value}, nil
}

// Read returns the variables of the file at path, in order.
func Read(path string) ([]Var, error) {
	file, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(file)
}

// Parse returns the variables of file, in order.
func Parse(file *textfile.File) ([]Var, error) {
	p := parser{rest: file.Text, latest: map[string]string{}}
	var problems textfile.Problems
	for {
		p.rest = strings.TrimLeft(p.rest, " \t\n")
		if p.rest == "" || len(problems) == mostProblems {
			return p.vars, problems.Err()
		}
		start := len(file.Text) - len(p.rest)
		err := p.statement()
		if err != nil {
			// No excerpt: the line may well hold a secret.
			problems.Add(fmt.Errorf("%s: %w", file.At(start), err))
		}
		if errors.Is(err, textfile.ErrLimit) {
			return nil, problems.Err()
		}
	}
}

type parser struct {
	rest string
	vars []Var
	// latest is the last value of each name.
	latest map[string]string
	// size is that of all values so far, with their references expanded.
	size int
}

var errTooLarge = fmt.Errorf("takes the file, with its variables expanded, past %w of %d values or %d MiB",
	textfile.ErrLimit, textfile.MaxValues, textfile.MaxExpanded>>20)

func (p *parser) takeLine() string {
	line, rest, _ := strings.Cut(p.rest, "\n")
	p.rest = rest
	return line
}

func (p *parser) statement() error {
	match := assignment.FindStringSubmatch(p.rest)
	if match == nil {
		if strings.HasPrefix(p.takeLine(), "#") {
			return nil
		}
		return errors.New("expected NAME=VALUE or a # comment")
	}
	p.rest = p.rest[len(match[0]):]
	value, err := p.value()
	p.size += len(value)
	if p.size > textfile.MaxExpanded || len(p.vars) == textfile.MaxValues {
		err = errTooLarge
	}
	if err != nil {
		return fmt.Errorf("the value of %s %w", match[1], err)
	}
	p.vars = append(p.vars, Var{match[1], value})
	p.latest[match[1]] = value
	return nil
}

func (p *parser) value() (string, error) {
	text := strings.TrimLeft(p.rest, " \t")
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return p.expand(strings.Trim(comment.ReplaceAllString(p.takeLine(), ""), " \t"), false)
	}
	end := closingQuote(text)
	if end < 0 {
		p.takeLine()
		return "", errors.New("has no closing quote")
	}
	p.rest = text[end+1:]
	if after := strings.TrimSpace(p.takeLine()); after != "" && after[0] != '#' {
		return "", errors.New("has text after its closing quote")
	}
	if text[0] == '\'' {
		return text[1:end], nil
	}
	return p.expand(text[1:end], true)
}

func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i
		}
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return -1
}

// expand replaces references to earlier variables of the file. An unknown $NAME
// is left alone, since it is more often part of a password than a mistake.
func (p *parser) expand(text string, quoted bool) (value string, err error) {
	room := textfile.MaxExpanded - p.size
	value = special.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '\\' {
			return unescape(match, quoted)
		}
		earlier, isSet := p.latest[strings.Trim(match, "${}")]
		room -= len(earlier)
		if room < 0 {
			return ""
		}
		if isSet {
			return earlier
		}
		if match[1] == '{' {
			err = fmt.Errorf("uses %s, which is not set earlier in the file; use single quotes to keep it as it is", match)
		}
		return match
	})
	if room < 0 {
		return "", errTooLarge
	}
	return value, err
}

func unescape(escape string, quoted bool) string {
	switch {
	case escape == `\$`:
		return "$"
	case !quoted:
		return escape
	}
	return strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`, `\\`, `\`).Replace(escape)
}
