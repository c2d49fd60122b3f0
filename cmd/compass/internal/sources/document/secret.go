package document

import (
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/base/lazy"
)

const (
	// markup is what quotes or stresses a word.
	markup = "[\"'`*]*"
	// A secretValue that starts with "$" is the name of a variable.
	secretValue = "[ \t\"'`*]*" + `([\w+/=!@#%^&~-][\w+/=!@#%^&*~$?-]{7,})`
)

var (
	secretName = lazy.Regexp(`(?i)(^|/)(\.env|\.ssh|\.aws|\.gnupg|id_(rsa|ed25519|ecdsa))([./]|$)|(^|/)\.?(secrets?|credentials)/|(^|/)tokens?\.txt$|` +
		`(^|[/_. -])(secrets?|credentials?|passwords?|passwd|(api|private|access)[_ -]?(keys?|tokens?)|(recovery|backup)[_ -]?codes)\.[a-z0-9.]+$`)
	knownSecret = lazy.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY|\b(AKIA|ASIA)[A-Z0-9]{16}\b|\bgh[pousr]_[A-Za-z0-9]{30}|\bgithub_pat_\w{30}|\bglpat-[\w-]{20}|` +
		`\bsk-[\w-]{0,12}[A-Za-z0-9_]{20}|\b[sr]k_live_\w{16}|\bxox[abprs]-\d[\w-]{10}|\bAIza[\w-]{35}|\bhf_[A-Za-z0-9]{30}|\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10}|` +
		`\bnpm_[A-Za-z0-9]{30}|\bpypi-AgE[\w-]{30}|\bya29\.[\w-]{20}|\bGOCSPX-[\w-]{20}|\bSG\.[\w-]{20,}\.[\w-]{20}|hooks\.slack\.com/services/T\w+/B\w+/\w*[1-9]\w{8}`)
	assignedSecret = lazy.Regexp(`(?i)(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[_ -]?key)` + markup + `[ \t]*[:=\t]` + secretValue +
		`|(?:password|passphrase|api[_ -]?key)` + markup + `(?:[ \t]*\|| is:? )` + secretValue + `|://[^\s/:@]+:([^\s/@$<{]{8,})@|\bbearer +([\w+/=.~-]{20,})`)
)

// HasSecretName reports whether a path suggests a store of secrets.
func HasSecretName(file string) bool { return secretName().MatchString(file) }

// HasSecret reports whether a text holds a key of a well-known form, or gives a
// password or a token a value that has both letters and digits.
func HasSecret(text string) bool {
	for _, match := range assignedSecret().FindAllStringSubmatch(text, -1) {
		if value := strings.Join(match[1:], ""); strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) {
			return true
		}
	}
	return knownSecret().MatchString(text)
}
