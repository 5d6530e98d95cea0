//go:build integration

package integration

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"syscall"
	"time"
)

var tilt = flag.String("bench.tilt", "", "the path of Tilt's binary; without it, Tilt is left out")

// restartScript replaces the server, and returns as soon as the new one answers. If that ends instead, it shows why.
const restartScript = `
if [ -e /tmp/pid ] && kill -KILL "$(cat /tmp/pid)" 2>/dev/null; then
  while kill -0 "$(cat /tmp/pid)" 2>/dev/null; do usleep 1000; done
fi
cd /app
flask --app bookmarks.app run --host 0.0.0.0 --port 8080 </dev/null >/tmp/server.log 2>&1 &
echo $! >/tmp/pid
until wget -qO /dev/null http://127.0.0.1:8080/ 2>/dev/null; do
  kill -0 $! 2>/dev/null || { cat /tmp/server.log; echo "the server has ended"; exit 1; }
  usleep 5000
done
`

// The container outlives its server, and has the tests too.
const restartableDockerfile = `
COPY restart.sh /restart.sh
COPY tests /app/tests
ENV BOOKMARKS_URL=http://127.0.0.1:8080
CMD ["sh", "-c", "sh /restart.sh; while :; do sleep 3600 & wait; done"]
`

// restartableLoop sets the Flask example up for the contenders that restart the server and run pytest in its container.
func restartableLoop(p *project, name string) *liveLoop {
	p.write("restart.sh", restartScript)
	p.write("Dockerfile", p.read("Dockerfile")+restartableDockerfile)
	return &liveLoop{
		project: p, name: name, out: &output{},
		ending: regexp.MustCompile(`(?:\d+ (?:passed|failed|errors?),? )+in [\d.]+s|the server has ended`),
		pass:   regexp.MustCompile(`^31 passed in`),
	}
}

// background starts a program that prints to the loop's output, and that lasts as long as the benchmark.
func (l *liveLoop) background(command *exec.Cmd) {
	command.Dir, command.Stdout, command.Stderr = l.dir, l.out, l.out
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 10 * time.Second
	l.check(command.Start())
	l.Cleanup(func() { _ = command.Wait() })
}

// liveFloor does only what no loop can leave out. It sends the file and the commands over an exec stream that is open already.
func liveFloor(p *project, name string) *liveLoop {
	l := restartableLoop(p, name)
	p.start("deploy").exits(0)
	shell := exec.CommandContext(p.Context(), "kubectl", "-n", p.namespace, "exec", "-i", "deployment/bookmarks", "--", "sh")
	stdin := must(shell.StdinPipe())
	l.background(shell)
	l.afterSave = func(file string) {
		commands := "pytest /app/tests"
		if file == pythonAppFile {
			commands = "sh /restart.sh && " + commands
		}
		must(fmt.Fprintf(stdin, "cat >%s <<'END'\n%sEND\n%s\n", path.Join("/app", file), p.read(file), commands))
	}
	must(io.WriteString(stdin, "pytest /app/tests\n"))
	l.awaitOutput(0, l.ending)
	return l
}

const tiltfile = `
analytics_settings(False)
version_settings(check_updates=False)
allow_k8s_contexts(k8s_context())
default_registry('localhost:5000/$NAMESPACE')
k8s_yaml(listdir('k8s'))
docker_build('bookmarks', '.', only=['bookmarks', 'tests', 'requirements.txt', 'restart.sh'], live_update=[
    sync('bookmarks', '/app/bookmarks'),
    sync('tests', '/app/tests'),
    run('sh /restart.sh', trigger=['bookmarks']),
    run('pytest /app/tests'),
])
`

func liveTilt(p *project, name string) *liveLoop {
	l := restartableLoop(p, name)
	p.write("Tiltfile", tiltfile)
	home := p.TempDir()
	// Port 0 turns its web page off.
	up := exec.CommandContext(p.Context(), *tilt, "up", "--stream", "--port=0", "--namespace", p.namespace)
	up.Env = append(os.Environ(), "TILT_DISABLE_ANALYTICS=1", "HOME="+home, "XDG_RUNTIME_DIR="+home, "KUBECONFIG="+p.kubeconfig)
	l.background(up)
	l.awaitOutput(0, regexp.MustCompile(`bookmarks │ .* Ready +- `))
	// Tilt does not wait for Redis to be routed to.
	p.await("the application to reach Redis", func() bool {
		asks := strings.Fields("-n " + p.namespace + " exec deployment/bookmarks -- wget -qO /dev/null http://127.0.0.1:8080/healthz")
		return exec.CommandContext(p.Context(), "kubectl", asks...).Run() == nil
	})
	// Tilt runs the tests only after a change. This one fills pytest's cache, as the others' first rounds do.
	l.editPythonTest()
	return l
}
