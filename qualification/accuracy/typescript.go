package accuracy

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
)

//go:embed typescript.cjs
var typeScriptSource []byte

// typeScriptOracle asks the TypeScript checker, about JavaScript too.
func typeScriptOracle() oracle {
	return oracle{name: "typescript", languages: []string{"typescript", "javascript"}, run: func(ctx context.Context, t tree) ([]record, error) {
		node, err := exec.LookPath("node")
		if err != nil {
			return nil, fmt.Errorf("install Node.js: %w", err)
		}
		return runScript(ctx, t, node, "typescript.cjs", typeScriptSource)
	}}
}
