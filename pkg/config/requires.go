package config

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/gitcache"
	"github.com/verify/verify/internal/suggest"
	"github.com/verify/verify/internal/textfile"
	"github.com/verify/verify/internal/yamldoc"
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
	requires []*visit
}

func (v *visit) String() string { return cmp.Or(v.name, v.node.Pos.File.Name) }

// request is how a document was reached.
type request struct {
	profiles []string
	// from is the entry of requires, or nil for the file that was loaded.
	from *yamldoc.Node
}

// visit returns nil for a document that cannot be used.
func (l *loader) visit(ctx context.Context, document *yamldoc.Node, r request) *visit {
	d, usable := l.dialectOf(document)
	if !usable {
		return nil
	}
	node, active := l.applyProfiles(document, r.profiles)
	if known := l.visits[document]; known != nil {
		return l.revisit(known, active, r.from)
	}
	v := &visit{dialect: d, name: node.Get("metadata", "name").Str(), profiles: active, required: document.Pos.File.Name != l.pipeline.File}
	// What a profile replaces is checked too, or a mistake would hide until it is off.
	v.node = l.conform(node, d)
	if node != document {
		l.conform(document, d)
	}
	if other := l.names[v.name]; other != nil && v.name != "" {
		l.Problems.Add(node.PosOf("metadata", "name").Errorf("a config named %q is already defined at %s", v.name, other.PosOf("metadata", "name")))
	} else if v.name != "" {
		l.names[v.name] = node
	}
	l.visits[document], l.chain = v, append(l.chain, v)
	for _, entry := range v.node.Get("requires").Elements() {
		l.require(ctx, v, document, entry)
	}
	l.chain, l.order = l.chain[:len(l.chain)-1], append(l.order, v)
	return v
}

func (l *loader) conform(node *yamldoc.Node, d dialect) *yamldoc.Node {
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
	if !slices.Equal(slices.Sorted(slices.Values(profiles)), slices.Sorted(slices.Values(known.profiles))) {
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
	documents, err := l.documentsOf(ctx, wanted, document)
	if _, placed := errors.AsType[*textfile.Problem](err); placed {
		l.Problems.Add(err)
		return
	} else if err != nil {
		l.Problems.Add(entry.PosOf("path").Errorf("%v", err))
		return
	}
	r := request{from: entry}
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
		if names = append(names, name); len(wanted.Configs) > 0 && !slices.Contains(wanted.Configs, name) {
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

func (l *loader) documentsOf(ctx context.Context, wanted requirement, from *yamldoc.Node) ([]*yamldoc.Node, error) {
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
		// A folder means its skaffold.yaml, as to Skaffold. That also lets a verify.yaml require its own.
		if _, err := os.Stat(filepath.Join(path, "skaffold.yaml")); err == nil || findIn(path) == "" {
			return l.read(ctx, filepath.Join(path, "skaffold.yaml"))
		}
		path = findIn(path)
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
