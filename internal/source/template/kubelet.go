package template

import (
	"strings"
	"text/template"
	"text/template/parse"
)

// filled is a template's output, and where each byte of it came from.
type filled struct {
	text []byte
	// isValue is false for a byte that the user wrote outside the braces.
	isValue []bool
	// literals has the first byte of each text outside the braces. text/template writes those very slices.
	literals map[*byte]bool
}

func newFilled(parsed *template.Template) *filled {
	f := &filled{literals: map[*byte]bool{}}
	for _, defined := range parsed.Templates() {
		f.noteLiterals(defined.Root)
	}
	return f
}

func (f *filled) noteLiterals(lists ...*parse.ListNode) {
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, node := range list.Nodes {
			switch node := node.(type) {
			case *parse.TextNode:
				if len(node.Text) > 0 {
					f.literals[&node.Text[0]] = true
				}
			case *parse.IfNode:
				f.noteLiterals(node.List, node.ElseList)
			case *parse.WithNode:
				f.noteLiterals(node.List, node.ElseList)
			case *parse.RangeNode:
				f.noteLiterals(node.List, node.ElseList)
			}
		}
	}
}

func (f *filled) Write(data []byte) (int, error) {
	isValue := len(data) > 0 && !f.literals[&data[0]]
	f.text = append(f.text, data...)
	for range data {
		f.isValue = append(f.isValue, isValue)
	}
	return len(data), nil
}

func (f *filled) String() string { return string(f.text) }

// forKubelet is the text for a field in which a kubelet replaces $(NAME) and $$.
// The values come through that unchanged, and what the user wrote keeps its meaning.
func (f *filled) forKubelet() string {
	text := f.String()
	var out strings.Builder
	for at := 0; at < len(text); {
		length := f.writtenSyntax(text, at)
		switch {
		case length > 0:
			out.WriteString(text[at : at+length])
		case text[at] == '$':
			out.WriteString("$$")
		default:
			out.WriteByte(text[at])
		}
		at += max(length, 1)
	}
	return out.String()
}

// writtenSyntax is the length of the $$ or $(NAME) that the user has written at that place, or 0.
// The name may be a value: a kubelet changes nothing between the brackets of a reference that it leaves.
func (f *filled) writtenSyntax(text string, at int) int {
	if text[at] != '$' || at+1 == len(text) || f.isValue[at] || f.isValue[at+1] {
		return 0
	}
	switch text[at+1] {
	case '$':
		return 2
	case '(':
		end := strings.IndexByte(text[at:], ')')
		if end >= 0 && !f.isValue[at+end] {
			return end + 1
		}
	}
	return 0
}
