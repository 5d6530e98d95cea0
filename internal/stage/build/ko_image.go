package build

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Where ko puts things, which programs built for it rely on.
const (
	koAppDir  = "ko-app"
	koDataDir = "var/run/ko"
)

func (k *koBuilder) base(ctx context.Context, platform string) (base v1.Image, err error) {
	from := cmp.Or(k.required[k.Ko.FromImage], k.Ko.FromImage, koDefaultBase)
	if from == "scratch" {
		return empty.Image, nil
	}
	if base = k.baseImages[platform]; base != nil {
		return base, nil
	}
	k.baseImages[platform], err = k.fetch(ctx, from, platform)
	return k.baseImages[platform], err
}

// walkData visits the files of the program's kodata folder, with their names in the image.
func walkData(mainDir string, visit func(name, path string) error) error {
	root := filepath.Join(mainDir, "kodata")
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return visit(path.Join(koDataDir, name), filepath.Join(root, name))
	})
}

// assemble gives the same image for the same inputs: nothing in it has a time.
func (k *koBuilder) assemble(ctx context.Context, platform string, main goPackage, binary string) (v1.Image, error) {
	base, baseErr := k.base(ctx, platform)
	labels, labelsErr := k.labels()
	target, platformErr := v1.ParsePlatform(platform)
	program := path.Join(koAppDir, path.Base(main.ImportPath))
	if err := errors.Join(baseErr, labelsErr, platformErr, writeLayer(binary+".tar", program, binary, main.Dir)); err != nil {
		return nil, err
	}
	layerType := types.DockerLayer
	if kind, err := base.MediaType(); err == nil && kind == types.OCIManifestSchema1 {
		layerType = types.OCILayer
	}
	layer, err := tarball.LayerFromFile(binary+".tar", tarball.WithMediaType(layerType), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	image, err := mutate.AppendLayers(base, layer)
	if err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	file = file.DeepCopy()
	file.OS, file.Architecture, file.Variant = target.OS, target.Architecture, target.Variant
	file.Config.Entrypoint, file.Config.Cmd = []string{"/" + program}, nil
	file.Config.Env = append(file.Config.Env, "KO_DATA_PATH=/"+koDataDir)
	if file.Config.Labels == nil {
		file.Config.Labels = map[string]string{}
	}
	maps.Copy(file.Config.Labels, labels)
	return mutate.ConfigFile(image, file)
}

func writeLayer(layerPath, program, binary, mainDir string) error {
	out, err := os.Create(layerPath)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(out)
	add := func(name, source string) error {
		file, err := os.Open(source)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		info, err := file.Stat()
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: 0o555})
		}
		if err == nil {
			_, err = io.Copy(archive, file)
		}
		return err
	}
	return errors.Join(add(program, binary), walkData(mainDir, add), archive.Close(), out.Close())
}

// archive saves the image where load finds it, and returns its id.
func (k *koBuilder) archive(image v1.Image) (string, error) {
	id, err := image.ConfigName()
	if err != nil {
		return "", err
	}
	tag, err := name.NewTag(k.pinned(id.String()))
	if err != nil {
		return "", err
	}
	target := k.archivePath(id.String())
	// The artifact's older archives go, unless another run may be about to load them.
	older, _ := filepath.Glob(strings.TrimSuffix(target, id.Hex+".tar") + "*")
	for _, file := range older {
		if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) > 10*time.Minute {
			_ = os.Remove(file)
		}
	}
	file, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target))
	if err != nil {
		return "", err
	}
	if err := errors.Join(tarball.Write(tag, image, file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return id.String(), os.Rename(file.Name(), target)
}
