// Package install tests the two ways in which Compass reaches a user: `go install`
// in a clone, and the archive that scripts/dist.sh builds. Both start from the last
// commit, so they also catch a file that was never added to git.
package install
