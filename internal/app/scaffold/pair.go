package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
)

// artifact is an image and what it is built from.
type artifact struct {
	image string
	source
	// isGuess says that no name ties the two together.
	isGuess bool
}

// The weights of the signs that an image is built from a source.
const (
	sameName      = 100
	endsInName    = 60
	workloadsName = 50
	sharedWord    = 20
	samePort      = 10
)

// publicImages are the last parts of names that are nobody's own.
var publicImages = []string{
	"alpine", "busybox", "caddy", "cassandra", "curl", "debian", "elasticsearch", "envoy", "etcd", "golang",
	"grafana", "haproxy", "httpd", "kafka", "keycloak", "kubectl", "localstack", "mailhog", "mariadb", "memcached",
	"minio", "mongo", "mysql", "nats", "nginx", "node", "postgres", "postgresql", "prometheus", "python",
	"rabbitmq", "redis", "ubuntu", "valkey", "vault", "zookeeper",
}

// publicOwners begin the names of images that are nobody's own.
var publicOwners = []string{"docker.io/bitnami/", "docker.io/curlimages/", "docker.io/otel/", "registry.k8s.io/", "quay.io/prometheus/"}

// isSameRepository compares two images whatever their tags and spelling.
func isSameRepository(a, b string) bool { return image.Canonical(a) == image.Canonical(b) }

func isWellKnown(written string) bool {
	name := image.Canonical(written)
	for _, owner := range publicOwners {
		if strings.HasPrefix(name, owner) {
			return true
		}
	}
	short := path.Base(name)
	// A project's own account on a registry often repeats its name, as in grafana/grafana.
	isOfficial := strings.HasPrefix(name, "docker.io/library/") || strings.Contains(name, "/"+short+"/")
	return isOfficial && slices.Contains(publicImages, short)
}

// mayBeOwn rules out well-known images, and the bases of the project's Dockerfiles.
func mayBeOwn(written string, sources []source) bool {
	isThisImage := func(base string) bool { return isSameRepository(base, written) }
	for _, s := range sources {
		if s.dockerfile != nil && slices.ContainsFunc(s.dockerfile.bases, isThisImage) {
			return false
		}
	}
	return !isWellKnown(written)
}

// pair finds a source for each of the images that may be the project's own, and lists those that have none.
func pair(images []string, workloads []workload, sources []source) (artifacts []artifact, unbuilt []string) {
	for _, written := range images {
		name := image.Repository(written)
		isListed := slices.ContainsFunc(unbuilt, func(other string) bool { return image.Same(other, name) })
		if mayBeOwn(written, sources) && !isListed {
			unbuilt = append(unbuilt, name)
		}
	}
	type match struct {
		artifact
		weight int
	}
	var matches []match
	for _, name := range unbuilt {
		for _, s := range sources {
			if weight := weigh(name, workloads, s); weight > 0 {
				matches = append(matches, match{artifact{name, s, weight < workloadsName}, weight})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.weight, a.weight) })

	take := func(a artifact) {
		artifacts = append(artifacts, a)
		unbuilt = slices.DeleteFunc(unbuilt, func(name string) bool { return name == a.image })
	}
	for _, m := range matches {
		// A Dockerfile that builds the program is how the project means it to be built.
		if at := slices.IndexFunc(sources, m.isBuiltBy); at >= 0 {
			m.source = sources[at]
		}
		if slices.Contains(unbuilt, m.image) && !isUsed(m.source, artifacts) {
			take(m.artifact)
		}
	}
	if free := mainSources(sources); len(artifacts) == 0 && len(unbuilt) == 1 && len(free) == 1 {
		take(artifact{image: unbuilt[0], source: free[0], isGuess: true})
	}
	return artifacts, unbuilt
}

func isUsed(s source, artifacts []artifact) bool {
	return slices.ContainsFunc(artifacts, func(a artifact) bool { return a.String() == s.String() })
}

// mainSources are one Dockerfile for each folder, outside examples and tests. Without any, they are the Go programs.
func mainSources(sources []source) []source {
	var dockerfiles, programs []source
	for _, s := range sources {
		isBeside := func(other source) bool { return path.Dir(other.String()) == path.Dir(s.String()) }
		switch {
		case isAside(s.String()):
		case s.dockerfile == nil:
			programs = append(programs, s)
		case !slices.ContainsFunc(dockerfiles, isBeside):
			dockerfiles = append(dockerfiles, s)
		}
	}
	if len(dockerfiles) == 0 {
		return programs
	}
	return dockerfiles
}

// weigh is zero if nothing suggests that the image is built from the source.
func weigh(name string, workloads []workload, s source) int {
	short := nameFrom(path.Base(name))
	weight := 0
	switch {
	case slices.Contains(s.names, short):
		weight = sameName
	case strings.HasSuffix(short, "-"+s.names[0]):
		weight = endsInName
	case isAside(s.String()):
		return 0
	case s.dockerfile != nil && slices.ContainsFunc(wordsOf(short), s.mentions):
		weight = sharedWord
	}
	for _, w := range workloads {
		if container, runs := w.containerOf(name); runs {
			if slices.Contains(s.names, w.name) || slices.Contains(s.names, container.Name) {
				weight = max(weight, workloadsName)
			}
			if s.dockerfile != nil && slices.ContainsFunc(s.dockerfile.ports, w.listensOn) {
				weight += samePort
			}
			break
		}
	}
	return weight
}

// mentions reports whether a telling word of an image's name is in the source's Dockerfile or among its libraries.
func (s source) mentions(word string) bool {
	commonWords := []string{"app", "api", "image", "server", "service", "web", "my", "go", "k8s", "kubernetes", "docker", "test"}
	return !slices.Contains(commonWords, word) && s.namesAny(word)
}
