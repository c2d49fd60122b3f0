//go:build unix

package detect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each case must hide notes.py and no other file, from git and from a scan alike. The
// files are in the home folder, which has the repository in work/app.
func TestUserIgnoreFileIsFoundAsGitFindsIt(t *testing.T) {
	const right, wrong = "[core]\n\texcludesFile = ~/right\n", "[core]\n\texcludesFile = ~/wrong\n"
	including := func(met, unmet string) []string {
		return []string{".gitconfig", "[includeIf \"" + met + "\"]\npath = a\n[includeIf \"" + unmet + "\"]\npath = b\n", "a", right, "b", wrong}
	}
	for name, test := range map[string]struct{ files, variables []string }{
		"default":          {files: []string{".config/git/ignore", "notes.py"}},
		"XDG default":      {[]string{"xdg/git/ignore", "notes.py", ".config/git/ignore", "a.py"}, []string{"XDG_CONFIG_HOME=~/xdg"}},
		"XDG config":       {files: []string{".config/git/config", right, ".config/git/ignore", "a.py"}},
		"home over XDG":    {files: []string{".config/git/config", wrong, ".gitconfig", right}},
		"named global":     {[]string{".gitconfig", wrong, "named", right}, []string{"GIT_CONFIG_GLOBAL=~/named"}},
		"system":           {[]string{"etc", right}, []string{"GIT_CONFIG_SYSTEM=~/etc", "GIT_CONFIG_NOSYSTEM=0"}},
		"no system":        {[]string{"etc", wrong, ".config/git/ignore", "notes.py"}, []string{"GIT_CONFIG_SYSTEM=~/etc"}},
		"repository":       {files: []string{".gitconfig", wrong, "work/app/.git/config", "[core]\nexcludesfile = ../../right\n"}},
		"turned off":       {files: []string{".config/git/ignore", "a.py", ".gitconfig", "[core]\nexcludesFile =\n", "work/app/.git/info/exclude", "notes.py"}},
		"undone":           {files: []string{".config/git/ignore", "notes.py\na.py", "work/app/.git/info/exclude", "!a.py"}},
		"include, last":    {files: []string{".gitconfig", wrong + "[include]\npath = d/a\npath = absent\n", "d/a", "[include]\npath = b\n", "d/b", right}},
		"include, first":   {files: []string{".gitconfig", wrong + "[include]\npath = ~/a\n" + right, "a", wrong}},
		"by folder":        {files: including("gitdir:~/work/", "gitdir:~/WORK/")},
		"by any case":      {files: including("gitdir/i:WORK/", "gitdir:./play/")},
		"by branch":        {files: including("onbranch:fix/", "onbranch:fix")},
		"by remote":        {files: including("hasconfig:remote.*.url:https://example.invalid/**", "hasconfig:remote.*.url:ssh://**")},
		"variables":        {[]string{".gitconfig", wrong}, []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_VALUE_0=~/right"}},
		"passed to a hook": {[]string{".gitconfig", wrong}, []string{`GIT_CONFIG_PARAMETERS='a.b'='it'\''s' 'core.excludesFile'='~/right' 'c.d'=`}},
		"caseless":         {files: []string{".config/git/ignore", "NOTES.*", ".gitconfig", "[core]\nignoreCase\n"}},
		"one worktree": {files: []string{
			"work/app/.git/config", "[core]\nrepositoryFormatVersion = 1\n[extensions]\nworktreeConfig = true\n" + wrong, "work/app/.git/config.worktree", right,
		}},
		"as people write it": {files: []string{".gitconfig", "\xef\xbb\xbf[user]\r\nname = Andr\xe9\r\n[alias]\r\n" +
			"l = \"!f() { \\\r\n[ -z \\\"$1\\\" ] && git log; }; f\"\r\n[Core] EXCLUDESFILE = \"~/right\" ; mine\r\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			needGit(t)
			home, err := filepath.EvalSymlinks(t.TempDir())
			must(t, err)
			top := filepath.Join(home, "work/app")
			touch(t, top, "a.py", "notes.py", "tracked/notes.py")
			git(t, top, "init", "-q", "--initial-branch=fix/x")
			git(t, top, "remote", "add", "origin", "https://example.invalid/team/app")
			git(t, top, "add", "tracked")
			write(t, home, append([]string{"right", "notes.py\n", "wrong", "a.py\n"}, test.files...)...)
			t.Setenv("GIT_CONFIG_GLOBAL", "")
			must(t, os.Unsetenv("GIT_CONFIG_GLOBAL"))
			for _, variable := range append([]string{"HOME=~", "XDG_CONFIG_HOME=", "GIT_CONFIG_COUNT=0"}, test.variables...) {
				key, value, _ := strings.Cut(strings.Replace(variable, "=~", "="+home, 1), "=")
				t.Setenv(key, value)
			}

			expect(t, "git's files", listedByGit(t, top), "a.py", "tracked/notes.py")
			tree := scan(t, optionsFor(top), nil)
			expect(t, "files", pathsOf(tree.Files), "a.py", "tracked/notes.py")
			if !slices.Contains(tree.Inputs, filepath.Join(top, ".git/config")) {
				t.Errorf("inputs: %q", tree.Inputs)
			}
		})
	}
}

func TestBadGitConfigStopsAScan(t *testing.T) {
	for text, want := range map[string]string{"[core\n": "config: line 1", "[include]\npath = config\n": "nested"} {
		top := t.TempDir()
		write(t, top, ".git/config", text)
		options := optionsFor(top)
		if _, err := options.begin(t.Context(), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
		options.NoGitignore = true
		scan(t, options, nil)
	}
}
