package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/gitcache"
	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// maxRequiresDepth is how long a chain of requires may be.
const maxRequiresDepth = 32

// visit is a document with its profiles applied.
type visit struct {
	dialect
	node     *yamldoc.Node
	name     string
	profiles []string
	// required says that the document is in another file than the one that was loaded.
	required bool
	// picked says that -m, if given, names the document or one that requires it.
	picked   bool
	requires []*visit
}

// visitKey keeps the profiles that an unpicked config asks of a document from mattering.
type visitKey struct {
	document *yamldoc.Node
	picked   bool
}

func (v *visit) String() string { return cmp.Or(v.name, v.node.Pos.File.Name) }

// request is how a document was reached.
type request struct {
	profiles []string
	picked   bool
	// from is the entry of requires, or nil for the file that was loaded.
	from *yamldoc.Node
}

// visit returns nil for a document that cannot be used.
func (l *loader) visit(ctx context.Context, document *yamldoc.Node, r request) *visit {
	d, usable := l.dialectOf(document)
	if !usable {
		return nil
	}
	name := document.Get("metadata", "name").Str()
	key := visitKey{document, r.picked || len(l.Modules) == 0 || slices.Contains(l.Modules, name)}
	written := withoutAnchorKeys(document)
	node, active := l.applyProfiles(written, r.profiles)
	if known := l.visits[key]; known != nil {
		return l.revisit(known, active, r.from)
	}
	v := &visit{dialect: d, name: name, profiles: active, picked: key.picked, required: document.Pos.File.Name != l.pipeline.File}
	// What a profile replaces is checked too, or a mistake would hide until it is off.
	v.node = l.conform(node, d)
	if node != written {
		l.conform(written, d)
	}
	if other := l.names[v.name]; other != nil && other != document {
		l.Problems.Add(node.PosOf("metadata", "name").Errorf("a config named %q is already defined at %s", v.name, other.PosOf("metadata", "name")))
	} else if v.name != "" {
		l.names[v.name] = document
	}
	l.visits[key], l.chain = v, append(l.chain, v)
	for _, entry := range v.node.Get("requires").Elements() {
		l.require(ctx, v, document, entry)
	}
	l.chain, l.order = l.chain[:len(l.chain)-1], append(l.order, v)
	return v
}

// withoutAnchorKeys drops the top-level keys that start with a dot, which exist to hold anchors.
func withoutAnchorKeys(document *yamldoc.Node) *yamldoc.Node {
	var keys []string
	for _, field := range document.Entries() {
		if strings.HasPrefix(field.Key, ".") {
			keys = append(keys, field.Key)
		}
	}
	return document.Without(keys...)
}

func (l *loader) conform(node *yamldoc.Node, d dialect) *yamldoc.Node {
	if d.oldest {
		node = eachItem(upgradeOldest(node), []string{"profiles"}, upgradeOldest)
	}
	if d.legacy {
		node = eachItem(upgrade(node), []string{"profiles"}, upgrade)
	}
	if d.newer {
		l.Unknown = func(pos textfile.Pos, message string) { l.warn(pos.String() + ": " + message) }
		defer func() { l.Unknown = nil }()
	}
	return yamldoc.Conform[document](&l.Checker, node, "the config")
}

func (l *loader) revisit(known *visit, profiles []string, from *yamldoc.Node) *visit {
	if at := slices.Index(l.chain, known); at >= 0 {
		var names []string
		for _, v := range l.chain[at:] {
			names = append(names, v.String())
		}
		l.Problems.Add(from.PosOf("path").Errorf("configs require each other: %s -> %s", strings.Join(names, " -> "), known))
		return nil
	}
	if known.picked && !slices.Equal(slices.Sorted(slices.Values(profiles)), slices.Sorted(slices.Values(known.profiles))) {
		l.Problems.Add(cmp.Or(from, known.node).Pos.Errorf("%s is loaded with profiles %q here, and with %q elsewhere", known, profiles, known.profiles))
	}
	return known
}

func (l *loader) require(ctx context.Context, v *visit, document, entry *yamldoc.Node) {
	if len(l.chain) > maxRequiresDepth {
		l.Problems.Add(entry.Pos.Errorf("requires nest deeper than the limit of %d levels", maxRequiresDepth))
		return
	}
	wanted := yamldoc.Decode[requirement](&l.Checker, entry, "requires")
	documents, err := l.documentsOf(ctx, wanted, document, v.own)
	if textfile.IsPlaced(err) {
		l.Problems.Add(err)
		return
	} else if err != nil {
		l.Problems.Add(entry.PosOf("path").Errorf("%v", err))
		return
	}
	l.checkActiveProfiles(v, entry, documents)
	r := request{from: entry, picked: v.picked}
	for _, profile := range wanted.ActiveProfiles {
		if len(profile.ActivatedBy) == 0 || slices.ContainsFunc(profile.ActivatedBy, func(name string) bool { return slices.Contains(v.profiles, name) }) {
			r.profiles = append(r.profiles, profile.Name)
		}
	}
	if !l.NoPropagation {
		r.profiles = append(r.profiles, l.Profiles...)
	}
	var names []string
	for _, candidate := range documents {
		name := candidate.Get("metadata", "name").Str()
		names = append(names, name)
		if len(wanted.Configs) > 0 && !slices.Contains(wanted.Configs, name) {
			continue
		}
		if required := l.visit(ctx, candidate, r); required != nil {
			v.requires = append(v.requires, required)
		}
	}
	for _, name := range wanted.Configs {
		if !slices.Contains(names, name) {
			l.Problems.Add(entry.PosOf("configs").Errorf("%s has no config named %q%s", documents[0].Pos.File.Name, name, suggest.Hint(name, names)))
		}
	}
}

// checkActiveProfiles only warns about a Skaffold config, which Skaffold would take.
func (l *loader) checkActiveProfiles(v *visit, entry *yamldoc.Node, required []*yamldoc.Node) {
	check := func(name *yamldoc.Node, documents ...*yamldoc.Node) {
		var known []string
		for _, document := range documents {
			for _, profile := range document.Get("profiles").Elements() {
				known = append(known, profile.Get("name").Str())
			}
		}
		if name.Absent() || slices.Contains(known, name.Text) {
			return
		}
		if message := fmt.Sprintf("there is no profile %q%s", name.Text, suggest.Hint(name.Text, known)); v.own {
			l.Problems.Add(name.Pos.Errorf("%s", message))
		} else {
			l.warn(name.Pos.String() + ": " + message)
		}
	}
	for _, profile := range entry.Get("activeProfiles").Elements() {
		check(profile.Get("name"), required...)
		for _, name := range profile.Get("activatedBy").Elements() {
			check(name, v.node)
		}
	}
}

func (l *loader) documentsOf(ctx context.Context, wanted requirement, from *yamldoc.Node, wraps bool) ([]*yamldoc.Node, error) {
	path, own := wanted.Path, from.Pos.File.Name
	switch {
	case wanted.Storage != nil || wanted.CloudBuild != nil:
		return nil, errors.New("a config in Google Cloud cannot be required; use git, or a path to a copy")
	case wanted.Git != nil && path != "":
		return nil, errors.New("an entry of requires takes path or git, not both")
	case wanted.Git != nil:
		checkout, err := l.checkout(ctx, *wanted.Git)
		if err != nil {
			return nil, err
		}
		path = filepath.Join(checkout, wanted.Git.Path)
	case path == "":
		for _, documents := range l.files {
			if slices.Contains(documents, from) {
				return documents, nil
			}
		}
	case textfile.IsURL(path) || filepath.IsAbs(path):
	default:
		path = filepath.Join(dirOf(own), path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		// To a Skaffold config, and to the wrapper in it, a folder means its skaffold.yaml.
		found, skaffold := findIn(path), filepath.Join(path, "skaffold.yaml")
		if _, err := os.Stat(skaffold); found == "" || err == nil && (!wraps || found == filepath.Clean(own)) {
			found = skaffold
		}
		path = found
	}
	return l.read(ctx, path)
}

func (l *loader) checkout(ctx context.Context, source gitSource) (string, error) {
	key := gitSource{Repo: source.Repo, Ref: source.Ref}
	if dir, known := l.repositories[key]; known {
		return dir, nil
	}
	cache := gitcache.Cache{Dir: l.CacheDir}
	dir, cached := cache.Find(source.Repo, source.Ref)
	switch stale := cmp.Or(l.Sync, SyncAlways) == SyncAlways && (source.Sync == nil || *source.Sync); {
	case cached && !stale:
	case l.Sync == SyncNever:
		return "", errors.New("the repository is not cached, and --sync-remote-cache is never")
	default:
		var err error
		if dir, err = cache.Fetch(ctx, source.Repo, source.Ref); err != nil {
			return "", err
		}
	}
	l.repositories[key] = dir
	return dir, nil
}
