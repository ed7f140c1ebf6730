// Release builds an archive for each OS/ARCH that it is given. `make release`
// runs it in the repository's root; see docs/install.md.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	program        = "./cmd/assay"
	versionPackage = "github.com/assay-btc/assay/internal/version"
	host           = runtime.GOOS + "/" + runtime.GOARCH
	windowsNote    = "This build is compiled for Windows, but Assay has not been tested there.\r\n"
)

type release struct {
	version, commit string
	// time is the commit's, and that of every file in an archive.
	time    time.Time
	scratch string
}

func main() {
	log.SetFlags(0)
	out, version := flag.String("out", "dist", "the `folder` for the archives"), flag.String("version", "", "the release's `tag`")
	flag.Parse()
	if err := run(*out, *version, flag.Args()); err != nil {
		log.Fatal("release: ", err)
	}
}

func run(out, version string, platforms []string) error {
	if version == "" || strings.ContainsAny(version, `/\ `) || len(platforms) == 0 {
		return errors.New("name a version and platforms: make release VERSION=v0.1.0 PLATFORMS=linux/amd64")
	}
	head, err := output(exec.Command("git", "log", "-1", "--no-show-signature", "--format=%H %ct"))
	if err != nil {
		return err
	}
	commit, seconds, _ := strings.Cut(strings.TrimSpace(string(head)), " ")
	unix, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil {
		return err
	}
	r := release{version: version, commit: commit, time: time.Unix(unix, 0).UTC()}
	if r.scratch, err = os.MkdirTemp("", "assay-release-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	common, err := r.commonFiles()
	if err = errors.Join(err, os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, archive, err := r.archive(platform, common)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Print(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// commonFiles are the same in every archive.
func (r release) commonFiles() (files []file, err error) {
	manual, err := output(exec.Command("git", "ls-files", "docs", ":!*.go"))
	if err != nil {
		return nil, err
	}
	for _, name := range append(strings.Fields(string(manual)), "LICENSE", "README.md", "CHANGELOG.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, text})
	}
	binary, err := r.build(host)
	if err != nil {
		return nil, err
	}
	for shell, name := range map[string]string{"bash": "assay.bash", "zsh": "_assay", "fish": "assay.fish", "powershell": "assay.ps1"} {
		script, err := output(exec.Command(binary, "completion", shell))
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/" + name, 0o644, script})
	}
	return files, nil
}

func (r release) archive(platform string, common []file) (name string, archive []byte, err error) {
	path, err := r.build(platform)
	if err != nil {
		return "", nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	notices, err := thirdPartyNotices(platform)
	if err != nil {
		return "", nil, err
	}
	files := append([]file{{filepath.Base(path), 0o755, binary}, {"THIRD-PARTY-NOTICES.txt", 0o644, notices}}, common...)
	folder := "assay_" + strings.TrimPrefix(r.version, "v") + "_" + strings.ReplaceAll(platform, "/", "_")
	if isWindows(platform) {
		archive, err = packZip(folder, append(files, file{"UNTESTED.txt", 0o644, []byte(windowsNote)}), r.time)
		return folder + ".zip", archive, err
	}
	archive, err = packTar(folder, files, r.time)
	return folder + ".tar.gz", archive, err
}

// build returns the binary's path. Go does not link again one that is up to date.
func (r release) build(platform string) (string, error) {
	path := filepath.Join(r.scratch, platform, "assay")
	if isWindows(platform) {
		path += ".exe"
	}
	flags := fmt.Sprintf("-s -w -X %s.release=%s -X %[1]s.commit=%[3]s", versionPackage, r.version, r.commit)
	_, err := output(goFor(platform, "build", "-trimpath", "-ldflags", flags, "-o", path, program))
	return path, err
}

func isWindows(platform string) bool { return strings.HasPrefix(platform, "windows/") }

func goFor(platform string, args ...string) *exec.Cmd {
	system, arch, _ := strings.Cut(platform, "/")
	cmd := exec.Command("go", args...)
	// A builder's own flags and tags would change the bytes, and its processor level leave out older machines.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-buildvcs=false",
		"GOOS="+system, "GOARCH="+arch, "GOAMD64=v1", "GOARM64=v8.0")
	return cmd
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return text, nil
}
