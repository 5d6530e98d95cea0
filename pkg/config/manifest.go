package config

import (
	"cmp"
	"os"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Manifest is the Job in a file that jobManifestPath names.
type Manifest struct {
	Path string
	Job  *batchv1.Job
	// Ignored describes the file's other objects.
	Ignored []string
}

// Manifests reads Job manifests, each file once. Its zero value is ready.
type Manifests struct {
	mu   sync.Mutex
	read map[string]readManifest
}

type readManifest struct {
	manifest *Manifest
	err      error
}

const manifestKey = "executionMode.kubernetesCluster.jobManifestPath"

// ManifestPath is where the manifest of a test or action is, or empty if it names none.
func ManifestPath(source Source, placement Placement) string {
	if !placement.hasManifest() {
		return ""
	}
	path := placement.ExecutionMode.KubernetesCluster.JobManifestPath
	if _, err := os.Stat(path); err != nil {
		return source.Beside(manifestKey, path)
	}
	return path
}

// Of returns the manifest of a test or action, or nil if it names none.
func (m *Manifests) Of(source Source, placement Placement) (*Manifest, error) {
	path := ManifestPath(source, placement)
	if path == "" {
		return nil, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, known := m.read[path]; !known {
		file, err := textfile.Read(path)
		if err != nil {
			return nil, source.Errorf(manifestKey, "%v", err)
		}
		if m.read == nil {
			m.read = map[string]readManifest{}
		}
		manifest, err := parseManifest(file)
		m.read[path] = readManifest{manifest, err}
	}
	return m.read[path].manifest, m.read[path].err
}

func parseManifest(file *textfile.File) (*Manifest, error) {
	objects, err := jobfile.Objects(file)
	if err != nil {
		return nil, err
	}
	manifest := &Manifest{Path: file.Name}
	var job *yamldoc.Node
	for _, object := range objects {
		kind := object.Get("kind").Str()
		switch {
		case kind != "Job":
			manifest.Ignored = append(manifest.Ignored, strings.TrimSpace(cmp.Or(kind, "an object without a kind")+" "+object.Get("metadata", "name").Str()))
		case job != nil:
			return nil, object.PosOf("kind").Errorf("the manifest holds a second Job; a test runs one, so give each its own file")
		default:
			job = object
		}
	}
	switch {
	case len(objects) == 0:
		return nil, file.At(0).Errorf("the manifest is empty; it must hold a Job")
	case job == nil:
		return nil, objects[0].PosOf("kind").Errorf("the manifest holds no Job, only %s", strings.Join(manifest.Ignored, ", "))
	}
	if manifest.Job, err = jobfile.DecodeJob(job); err != nil {
		return nil, err
	}
	return manifest, nil
}
