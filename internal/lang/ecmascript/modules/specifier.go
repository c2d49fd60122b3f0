package modules

import "strings"

func isPackageName(name string) bool {
	return name != "" && !strings.HasPrefix(name, "@/") && !strings.ContainsAny(name, ":~$#*! \\")
}

// IsBuiltin reports whether Node has a module that can be imported without "node:".
func IsBuiltin(name string) bool {
	switch name {
	case "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto",
		"dgram", "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https", "inspector",
		"module", "net", "os", "path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl",
		"stream", "string_decoder", "sys", "timers", "tls", "trace_events", "tty", "url", "util", "v8", "vm",
		"wasi", "worker_threads", "zlib":
		return true
	}
	return false
}
