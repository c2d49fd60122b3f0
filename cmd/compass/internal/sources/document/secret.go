package document

import "github.com/compass-graph/compass/internal/base/lazy"

var secretName = lazy.Regexp(`(?i)(^|/)(\.env|\.ssh|\.aws|\.gnupg|id_(rsa|ed25519|ecdsa))([./]|$)|(^|/)\.?(secrets?|credentials)/|(^|/)tokens?\.txt$|` +
	`(^|[/_. -])(secrets?|credentials?|passwords?|passwd|(api|private|access)[_ -]?(keys?|tokens?)|(recovery|backup)[_ -]?codes)\.[a-z0-9.]+$`)

// HasSecretName reports whether a path suggests a store of secrets.
func HasSecretName(file string) bool { return secretName().MatchString(file) }
