package accuracy

import (
	"context"
	_ "embed"
)

//go:embed JavaOracle.java
var javaProgram []byte

// javaOracle asks the javac of the JDK on the PATH, with any libraries on CLASSPATH.
func javaOracle() oracle {
	return oracle{name: "javac", languages: []string{"java"}, run: func(ctx context.Context, t tree) ([]record, error) {
		return runScript(ctx, t, "java", "JavaOracle.java", javaProgram)
	}}
}
