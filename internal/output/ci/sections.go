package ci

import (
	"fmt"
	"hash/crc32"
	"strings"
	"time"
	"unicode"
)

const eraseLine = "\x1b[0K"

// SectionStart is the line that opens a section of a GitLab job's log.
func SectionStart(id, title string, collapsed bool, at time.Time) string {
	options := ""
	if collapsed {
		options = "[collapsed=true]"
	}
	return marker("section_start", id, at) + options + "\r" + eraseLine + Defuse(oneLine(title)) + "\n"
}

// SectionEnd is the line that closes it.
func SectionEnd(id string, at time.Time) string {
	return marker("section_end", id, at) + "\r" + eraseLine + "\n"
}

func marker(kind, id string, at time.Time) string {
	return fmt.Sprintf("%s%s:%d:%s", eraseLine, kind, at.Unix(), sectionName(id))
}

// sectionName holds only what GitLab allows. A checksum keeps apart ids that differ in the rest.
func sectionName(id string) string {
	name := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-') {
			return r
		}
		return '_'
	}, id)
	if name == id && id != "" {
		return name
	}
	return fmt.Sprintf("%s_%08x", name, crc32.ChecksumIEEE([]byte(id)))
}
