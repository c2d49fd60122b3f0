package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"strings"
)

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

// appendPage appends everything that comes before the data.
func appendPage(dst []byte) ([]byte, error) {
	page, err := join("web/*.html")
	if err != nil {
		return nil, err
	}
	style, err := join("web/*.css")
	if err != nil {
		return nil, err
	}
	modules, err := join("web/*.js")
	if err != nil {
		return nil, err
	}
	script := bundle(modules)
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'" +
		"; script-src " + allow(script) + "; style-src " + allow(style)
	filled := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script).Replace(page)
	return append(dst, filled...), nil
}

// join concatenates embedded files, with the line ends that a browser hashes.
func join(pattern string) (string, error) {
	names, err := fs.Glob(web, pattern)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, name := range names {
		data, err := web.ReadFile(name)
		if err != nil {
			return "", err
		}
		text.Write(data)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n"), nil
}

// bundle makes one script of concatenated modules. It asks three things of them:
// an import takes one line and renames nothing, top-level names are unique, and
// no module uses another's values before main runs.
func bundle(modules string) string {
	var script strings.Builder
	script.WriteString("\"use strict\";\n(() => {\n")
	for line := range strings.Lines(modules) {
		if !strings.HasPrefix(line, "import ") {
			script.WriteString(strings.TrimPrefix(line, "export "))
		}
	}
	script.WriteString("document.addEventListener(\"DOMContentLoaded\", main);\n})();\n")
	return script.String()
}

// allow returns the policy's name for an inline script or style sheet.
func allow(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
