package accuracy

import (
	"context"
	_ "embed"
)

//go:embed python_oracle.py
var pythonScript []byte

// pythonOracle asks jedi, which the python3 on the PATH must be able to import.
func pythonOracle() oracle {
	return oracle{name: "python", languages: []string{"python"}, run: func(ctx context.Context, t tree) ([]record, error) {
		return runScript(ctx, t, "python3", "python_oracle.py", pythonScript)
	}}
}
