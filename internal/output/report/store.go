package report

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/verify/verify/pkg/result"
)

const (
	testsFolder       = "tests"
	stagesFolder      = "stages"
	applicationFolder = "application"
	outputsFolder     = "outputs"
	// DefaultOutputs is where, in the working directory, a run without a report folder puts its outputs.
	DefaultOutputs = "verify-outputs"
)

// store lays a run's files out on disk. Its paths have slashes, and are relative to dir.
type store struct {
	// dir is empty if only outputs are kept.
	dir     string
	shelves map[string]namespace
	tasks   map[string]*folder

	application      folder
	applicationFiles fileSet

	open  []*file
	clock int64
	// failure is the first thing that could not be written. Later ones tend to repeat it.
	failure error
}

// folder is made when it is first needed. Its shelf is the folder that holds it.
type folder struct {
	task, shelf, name string
	// path is set once it exists.
	path string
}

func newStore(dir string) *store {
	s := &store{
		dir: dir, tasks: map[string]*folder{},
		shelves: map[string]namespace{"": {}, testsFolder: {}, stagesFolder: {}, DefaultOutputs: {}},
	}
	s.application.name = s.shelves[""].take(fileName{stem: applicationFolder})
	return s
}

func (s *store) keepsLogs() bool { return s.dir != "" }

func (s *store) onDisk(relative string) string {
	return filepath.Join(s.dir, filepath.FromSlash(relative))
}

// plan names the folders before the tasks race for them. A name that needs no change goes first, and so keeps it.
func (s *store) plan(tasks []result.Planned) {
	for _, task := range tasks {
		if slug(task.Name) == task.Name {
			s.folderOf(task)
		}
	}
	for _, task := range tasks {
		s.removeEarlierOutputs(s.folderOf(task))
	}
}

// removeEarlierOutputs keeps what an earlier run copied out of a task from passing for this run's, if the task never starts.
// A report folder has been cleared as a whole.
func (s *store) removeEarlierOutputs(f *folder) {
	if s.keepsLogs() || f.path != "" {
		return
	}
	dir := s.onDisk(path.Join(f.shelf, f.name))
	if checkShelf(s.onDisk(f.shelf)) == nil && markerOf(dir) == markerText(dir, f.task) {
		s.remember(removeOwn(dir))
	}
}

func (s *store) folderOf(task result.Planned) *folder {
	if s.tasks[task.Name] == nil {
		shelf := stagesFolder
		if !s.keepsLogs() {
			shelf = DefaultOutputs
		} else if task.Role == result.Test {
			shelf = testsFolder
		}
		s.tasks[task.Name] = &folder{task: task.Name, shelf: shelf, name: s.shelves[shelf].take(fileName{stem: slug(task.Name)})}
	}
	return s.tasks[task.Name]
}

// startTask gives a test its folder even if it prints nothing.
func (s *store) startTask(task string) {
	if f := s.tasks[task]; f != nil && f.shelf == testsFolder {
		s.remember(s.create(f))
	}
}

func (s *store) create(f *folder) error {
	if f.path != "" {
		return nil
	}
	if f.shelf != "" {
		if err := checkShelf(s.onDisk(f.shelf)); err != nil {
			return err
		}
	}
	if err := makeFolders(s.onDisk(f.shelf)); err != nil {
		return err
	}
	for name := f.name; ; name = s.shelves[f.shelf].take(fileName{stem: f.name}) {
		relative := path.Join(f.shelf, name)
		err := claim(s.onDisk(relative), f.task)
		if err == nil {
			f.path = relative
		}
		if !errors.Is(err, errTaken) {
			return err
		}
	}
}

func (s *store) attemptFolder(task string, try result.Try) (string, error) {
	return s.subfolder(s.folderOf(result.Planned{Name: task}), tryFolder(try))
}

func (s *store) subfolder(f *folder, below string) (string, error) {
	if err := s.create(f); err != nil {
		return "", err
	}
	relative := path.Join(f.path, below)
	return relative, makeFolders(s.onDisk(relative))
}

func (s *store) remember(err error) {
	if s.failure == nil && err != nil {
		s.failure = fmt.Errorf("cannot keep the logs: %w", err)
	}
}
