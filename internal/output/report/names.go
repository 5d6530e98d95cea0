package report

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/verify/verify/pkg/result"
)

const longestSlug = 60

var (
	unsafeRun     = regexp.MustCompile(`[^a-z0-9_.]+|\.{2,}`)
	dashes        = regexp.MustCompile(`-{2,}`)
	windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	layoutName    = regexp.MustCompile(`^(` + outputsFolder + `|(shard|repeat|attempt)-\d+)$`)
	extension     = regexp.MustCompile(`^\.[a-z0-9]{1,8}$`)
)

// slug makes of any text a short name that every file system takes, and that is neither hidden nor a path.
func slug(text string) string {
	name := dashes.ReplaceAllString(unsafeRun.ReplaceAllString(strings.ToLower(text), "-"), "-")
	name = strings.TrimLeft(name, "-.")
	name = strings.TrimRight(name[:min(len(name), longestSlug)], "-.")
	if windowsDevice.MatchString(name) {
		return "_" + name
	}
	return cmp.Or(name, "unnamed")
}

// fileName is a name whose extension survives numbering.
type fileName struct{ stem, extension string }

func logName(source, instance string) fileName {
	stem := slug(cmp.Or(source, "output"))
	if instance != "" {
		stem += "." + slug(instance)
	}
	return fileName{stem, ".log"}
}

func attachmentName(source string) fileName {
	source = strings.ToLower(source)
	if ext := path.Ext(source); extension.MatchString(ext) {
		return fileName{slug(strings.TrimSuffix(source, ext)), ext}
	}
	if layoutName.MatchString(slug(source)) {
		return fileName{slug(source), ".txt"}
	}
	return fileName{stem: slug(source)}
}

// namespace hands out each name of a folder once. It holds the last number tried for each.
type namespace map[string]int

func (n namespace) take(want fileName) string {
	plain := want.stem + want.extension
	name := plain
	for n[name] > 0 {
		n[plain]++
		name = fmt.Sprintf("%s-%d%s", want.stem, n[plain], want.extension)
	}
	n[name] = 1
	return name
}

// tryFolder is like "shard-0/attempt-2", and empty for a task's only attempt.
func tryFolder(try result.Try) string {
	var folder string
	if try.Shard != nil {
		folder = fmt.Sprint("shard-", *try.Shard)
	}
	if try.Repeat > 0 {
		folder = path.Join(folder, fmt.Sprint("repeat-", try.Repeat))
	}
	if try.Attempt > 0 {
		folder = path.Join(folder, fmt.Sprint("attempt-", try.Attempt))
	}
	return folder
}
