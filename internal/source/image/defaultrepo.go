package image

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/distribution/reference"

	"github.com/verify/verify/internal/source/pattern"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Settings is what Skaffold's global config says about images, for one kube context.
type Settings struct {
	KubeContext string `json:"kube-context"`
	DefaultRepo string `json:"default-repo"`
	// MultiLevel says that the default repository's registry allows slashes in names.
	MultiLevel *bool `json:"multi-level-repo"`
	// LocalCluster says that the cluster needs no registry.
	LocalCluster *bool `json:"local-cluster"`
	// KindDisableLoad and K3dDisableLoad have images pushed for those clusters, rather than loaded.
	KindDisableLoad *bool    `json:"kind-disable-load"`
	K3dDisableLoad  *bool    `json:"k3d-disable-load"`
	Insecure        []string `json:"insecure-registries"`
}

// IsLocalCluster reports whether the cluster is on this machine. What the settings say counts for more than what it looks like.
func (s Settings) IsLocalCluster(looksLocal bool) bool {
	if s.LocalCluster != nil {
		return *s.LocalCluster
	}
	return looksLocal
}

// ReadSettings reads the file at path, or else ~/.skaffold/config if there is one.
func ReadSettings(path, kubeContext string) (Settings, error) {
	home, _ := os.UserHomeDir() // without one there is no default file
	documents, err := yamldoc.ReadFile(cmp.Or(path, filepath.Join(home, ".skaffold", "config")))
	if path == "" && (home == "" || errors.Is(err, fs.ErrNotExist)) || err == nil && len(documents) == 0 {
		return Settings{}, nil
	} else if err != nil {
		return Settings{}, err
	}
	checker := yamldoc.Checker{Unknown: func(textfile.Pos, string) {}}
	file := yamldoc.Decode[struct {
		Global   Settings   `json:"global"`
		Contexts []Settings `json:"kubeContexts"`
	}](&checker, documents[0], "Skaffold's global config")
	var own Settings
	for _, candidate := range file.Contexts {
		if kubeContext != "" && pattern.Match(candidate.KubeContext, kubeContext) {
			own = candidate
		}
	}
	own.DefaultRepo, own.MultiLevel = cmp.Or(own.DefaultRepo, file.Global.DefaultRepo), cmp.Or(own.MultiLevel, file.Global.MultiLevel)
	own.LocalCluster, own.Insecure = cmp.Or(own.LocalCluster, file.Global.LocalCluster), append(own.Insecure, file.Global.Insecure...)
	own.KindDisableLoad = cmp.Or(own.KindDisableLoad, file.Global.KindDisableLoad)
	own.K3dDisableLoad = cmp.Or(own.K3dDisableLoad, file.Global.K3dDisableLoad)
	return own, checker.Problems.Err()
}

// project matches a registry and what could be a Google Cloud project's id after it.
var project = regexp.MustCompile(`^` + reference.DomainRegexp.String() + `/[a-z][a-z0-9-]{4,28}[a-z0-9]/?`)

// Relocate moves an image into the default repository, under the name that Skaffold would give it.
func (s Settings) Relocate(image string) (string, error) {
	if s.DefaultRepo == "" {
		return image, nil
	}
	repository, version, err := Split(image)
	if err != nil || strings.HasPrefix(repository, s.DefaultRepo) {
		return image, err
	}
	target := project.FindString(s.DefaultRepo)
	nests := strings.Contains(target, "gcr.io") || strings.Contains(target, "-docker.pkg.dev") || s.MultiLevel != nil && *s.MultiLevel
	if !nests {
		repository = strings.NewReplacer("/", "_", ".", "_", ":", "_").Replace(repository)
	} else if project.FindString(repository) == target {
		repository = strings.TrimPrefix(repository, target)
	}
	repository = s.DefaultRepo + "/" + repository
	return repository[:min(len(repository), reference.RepositoryNameTotalLengthMax)] + version, nil
}
