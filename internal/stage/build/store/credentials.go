package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	dockerconfig "github.com/docker/cli/cli/config"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// keychain has Docker's credentials, and else Podman's.
func keychain() authn.Keychain {
	return authn.NewMultiKeychain(authn.DefaultKeychain, podmanKeychain{})
}

// LacksCredentials reports whether this user is known not to be logged in to a repository's registry.
func LacksCredentials(ctx context.Context, repository string) bool {
	parsed, err := name.NewRepository(repository)
	if err != nil {
		return false
	}
	authenticator, err := authn.Resolve(ctx, keychain(), parsed)
	return err == nil && authenticator == authn.Anonymous
}

// podmanKeychain reads what `podman login` writes. The default keychain does so only for
// a user without a Docker config, and does not know Podman's name for Docker Hub.
type podmanKeychain struct{}

// Resolve implements authn.Keychain.
func (podmanKeychain) Resolve(resource authn.Resource) (authn.Authenticator, error) {
	host := resource.RegistryStr()
	if host == name.DefaultRegistry {
		host = "docker.io"
	}
	for _, path := range podmanAuthFiles() {
		if login, isFound := loginIn(path, host); isFound {
			return authn.FromConfig(login), nil
		}
	}
	return authn.Anonymous, nil
}

func podmanAuthFiles() []string {
	if path := os.Getenv("REGISTRY_AUTH_FILE"); path != "" {
		return []string{path}
	}
	var paths []string
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		paths = append(paths, filepath.Join(dir, "containers", "auth.json"))
	} else {
		paths = append(paths, fmt.Sprintf("/run/containers/%d/auth.json", os.Getuid()))
	}
	if home, err := os.UserHomeDir(); err == nil {
		paths = append(paths, filepath.Join(home, ".config", "containers", "auth.json"))
	}
	return paths
}

// loginIn passes over a file that cannot be read, which Podman itself reports.
func loginIn(path, host string) (login authn.AuthConfig, isFound bool) {
	file, err := os.Open(path)
	if err != nil {
		return login, false
	}
	defer func() { _ = file.Close() }()
	config, err := dockerconfig.LoadFromReader(file)
	if err != nil {
		return login, false
	}
	entry := config.AuthConfigs[host]
	login = authn.AuthConfig{Username: entry.Username, Password: entry.Password, IdentityToken: entry.IdentityToken}
	return login, login != authn.AuthConfig{}
}
