package ko

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

const defaultBase = "gcr.io/distroless/static:nonroot"

// Where ko finds and puts things, which programs built for it rely on.
const (
	dataFolder     = "kodata"
	appDirInImage  = "ko-app"
	dataDirInImage = "var/run/ko"
)

func (k *koBuilder) base(ctx context.Context, platform string) (v1.Image, error) {
	from := k.baseName()
	if from == "scratch" {
		return empty.Image, nil
	}
	if base, isFetched := k.bases[platform]; isFetched {
		return base, nil
	}
	base, err := k.job.Registry.Fetch(ctx, from, platform)
	if err != nil {
		return nil, err
	}
	k.bases[platform] = base
	return base, nil
}

func (k *koBuilder) baseName() string {
	return cmp.Or(k.job.Pinned(k.settings.FromImage), k.settings.FromImage, defaultBase)
}

// assemble gives the same image for the same inputs: nothing in it has a time.
func (k *koBuilder) assemble(ctx context.Context, platform string, main goPackage, binary string) (v1.Image, error) {
	program := programOf(main)
	layerPath := binary + ".tar"
	err := writeLayer(layerPath, func(layer *tar.Writer) error {
		add := func(name, source string) error { return addFile(layer, name, source) }
		return errors.Join(add(program, binary), walkData(main.Dir, add))
	})
	if err != nil {
		return nil, err
	}
	return k.onBase(ctx, platform, layerPath, program)
}

func programOf(main goPackage) string { return path.Join(appDirInImage, path.Base(main.ImportPath)) }

// onBase lays a layer on the base image, and has that run one of its programs.
func (k *koBuilder) onBase(ctx context.Context, platform, layerPath, program string) (v1.Image, error) {
	base, err := k.base(ctx, platform)
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromFile(layerPath, tarball.WithMediaType(layerTypeFor(base)), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	image, err := mutate.AppendLayers(base, layer)
	if err != nil {
		return nil, err
	}
	return k.configure(image, platform, program)
}

func layerTypeFor(base v1.Image) types.MediaType {
	if mediaType, err := base.MediaType(); err == nil && mediaType == types.OCIManifestSchema1 {
		return types.OCILayer
	}
	return types.DockerLayer
}

// configure makes the image run the program.
func (k *koBuilder) configure(image v1.Image, platform, program string) (v1.Image, error) {
	target, err := v1.ParsePlatform(platform)
	if err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	file = file.DeepCopy()
	file.OS, file.Architecture, file.Variant = target.OS, target.Architecture, target.Variant
	file.Config.Entrypoint = []string{"/" + program}
	file.Config.Cmd = nil
	file.Config.Env = append(withAppOnPath(file.Config.Env), "KO_DATA_PATH=/"+dataDirInImage)
	if file.Config.Labels == nil {
		file.Config.Labels = map[string]string{}
	}
	maps.Copy(file.Config.Labels, k.settings.Labels)
	return mutate.ConfigFile(image, file)
}

// withAppOnPath lets a container's command name the program without its folder.
func withAppOnPath(env []string) []string {
	at := slices.IndexFunc(env, func(variable string) bool { return strings.HasPrefix(variable, "PATH=") })
	if at < 0 {
		return append(env, "PATH=/"+appDirInImage)
	}
	env[at] += ":/" + appDirInImage
	return env
}

// walkData visits the files of the program's kodata folder, with their names in the image. It follows links, as ko does.
func walkData(mainDir string, visit func(name, path string) error) error {
	return walkFolder(dataDirInImage, filepath.Join(mainDir, dataFolder), visit)
}

// walkFolder finds no files in a folder that does not exist.
func walkFolder(name, source string, visit func(name, path string) error) error {
	if _, err := os.Stat(source); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return walkPath(name, source, nil, visit)
}

// walkPath is given the folders that the walk is in, since a link may lead back to one of them.
func walkPath(name, source string, above []fs.FileInfo, visit func(name, path string) error) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return visit(name, source)
	}
	if slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return fmt.Errorf("%s leads back to a folder that holds it", source)
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	above = append(slices.Clip(above), info)
	for _, entry := range entries {
		if err := walkPath(path.Join(name, entry.Name()), filepath.Join(source, entry.Name()), above, visit); err != nil {
			return err
		}
	}
	return nil
}

func writeLayer(layerPath string, fill func(*tar.Writer) error) error {
	out, err := os.Create(layerPath)
	if err != nil {
		return err
	}
	layer := tar.NewWriter(out)
	return errors.Join(fill(layer), layer.Close(), out.Close())
}

func addFile(layer *tar.Writer, name, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := layer.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: fileMode}); err != nil {
		return err
	}
	_, err = io.Copy(layer, file)
	return err
}
