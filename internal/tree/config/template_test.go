package config

import (
	"reflect"
	"regexp"
	"testing"
)

func TestTemplateChangesNothingAndShowsEveryKey(t *testing.T) {
	if settings, err := Parse(FileName, template); err != nil || !reflect.DeepEqual(settings, defaults()) {
		t.Errorf("as written, the template gives %+v, %v", settings, err)
	}
	enabled := regexp.MustCompile(`(?m)^# (\[|\w+ = )`).ReplaceAll(template, []byte("$1"))
	if _, err := Parse(FileName, enabled); err != nil {
		t.Errorf("with its examples enabled: %v", err)
	}
	for field := range reflect.TypeFor[Settings]().Fields() {
		if key := field.Tag.Get("toml"); key != "-" && !regexp.MustCompile(`(?m)^\[*`+key+`\b`).Match(enabled) {
			t.Errorf("the template doesn't show %s", key)
		}
	}
}
