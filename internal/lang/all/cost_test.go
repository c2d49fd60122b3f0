package all_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCostIsInStepWithTheFiles(t *testing.T) {
	for name, pattern := range map[string]string{
		"a private Go interface": `-- go.mod --
module m
«-- p{i}/a.go --
package p
type closer interface{ Close() error }
type T struct{}
func (T) Close() error { return nil }
»`,
		"a C++ name in many programs": `«-- p{i}/app.h --
struct App { void run(); };
void helper();
-- p{i}/app.cpp --
#include "app.h"
void App::run() { helper(); }
void helper() { App().run(); }
»`,
		"a partial class": `«-- a{i}.cs --
partial class Big { void M{i}() { M0(); new Big().M{i}(); } }
»`,
		"a reopened class": `«-- lib/a{i}.rb --
class Big
  def m{i} = Big.new.m0
end
»`,
		"a PHP name in many files": `«-- p{i}/a.php --
<?php class App { function run() { helper(); } }
function helper() { (new App)->run(); a(); b(); c(); d(); }
function a() {} function b() {} function c() {} function d() {}
»`,
	} {
		t.Run(name, func(t *testing.T) { casetest.TreeAllocatesInStep(t, pattern) })
	}
}
