package cfamily

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/eval"
)

//go:embed prelude.txt
var preludeSource []byte

// pointerType is the prelude's name for pointers and arrays.
const pointerType = "pointer_to"

var prelude = sync.OnceValue(func() *eval.Unit { return eval.NewPrelude(extract(preludeSource, preproc.CPP, true), rules{}) })

func (rules) Prelude() *eval.Unit { return prelude() }

// predefined assumes gcc or clang on 64-bit Linux, whatever the host. It also answers for
// a configuration header that is missing: what that tests for is there, and no option is set.
func predefined(name string) (defined preproc.Truth, body string) {
	switch name {
	case "__STDC__", "__STDC_HOSTED__", "__linux__", "__linux", "__gnu_linux__", "__unix__", "__unix", "__ELF__", "__LP64__", "_LP64":
		return preproc.Likely, "1"
	case "__STDC_VERSION__":
		return preproc.Likely, "201710"
	case "__GLIBC__":
		return preproc.Likely, "2"
	case "__ORDER_LITTLE_ENDIAN__", "__LITTLE_ENDIAN", "__BYTE_ORDER__", "__BYTE_ORDER":
		return preproc.Likely, "1234"
	case "__ORDER_BIG_ENDIAN__", "__BIG_ENDIAN":
		return preproc.Likely, "4321"
	case "__GNUC__":
		return preproc.Likely, "12"
	case "__clang__", "__x86_64__", "__aarch64__", "_GNU_SOURCE":
		return preproc.Maybe, ""
	}
	isFeature := strings.Contains("_"+name, "_HAVE_") || strings.HasSuffix(name, "_SUPPORTED")
	if isFeature || slices.ContainsFunc(platformPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return preproc.Likely, "?"
	}
	return preproc.Unlikely, ""
}

var platformPrefixes = []string{"__has_", "__GNUC_", "__GLIBC_", "__SIZEOF_", "__ATOMIC_", "__cpp_", "_POSIX_", "_SC_"}

func setOf(words string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

// A tree often has a stand-in for one of these, for a few platforms or for tests. Without a
// command or a declaration that says otherwise, the system's is meant.
var (
	isStandardHeader = setOf(`aio.h alloca.h arpa/inet.h assert.h complex.h ctype.h dirent.h dlfcn.h endian.h err.h errno.h
		fcntl.h features.h fenv.h float.h fnmatch.h getopt.h glob.h grp.h iconv.h inttypes.h io.h iso646.h langinfo.h libgen.h
		limits.h link.h locale.h malloc.h math.h memory.h net/if.h netdb.h netinet/in.h netinet/tcp.h poll.h process.h pthread.h
		pwd.h regex.h sched.h search.h semaphore.h setjmp.h signal.h spawn.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h
		stdint.h stdio.h stdlib.h stdnoreturn.h string.h strings.h sys/ioctl.h sys/mman.h sys/param.h sys/resource.h sys/select.h
		sys/socket.h sys/stat.h sys/time.h sys/types.h sys/uio.h sys/un.h sys/wait.h syslog.h termios.h tgmath.h threads.h time.h
		uchar.h unistd.h utime.h wchar.h wctype.h windows.h`)
	isStandardFunction = setOf(`abort abs accept access aligned_alloc asprintf assert atexit atof atoi atol basename bind bsearch
		calloc chdir chmod clock clock_gettime close closedir connect dirname dlclose dlerror dlopen dlsym dup dup2 exit fclose
		fcntl feof ferror fflush fgetc fgets fileno fnmatch fopen fork fprintf fputc fputs fread free fseek fstat fsync ftell
		ftruncate fwrite getaddrinfo getc getcwd getenv getline getopt getopt_long getpid gettimeofday gmtime gmtime_r inet_ntop
		inet_pton ioctl isalnum isalpha isatty isdigit isspace kill link listen localtime localtime_r log longjmp lseek lstat malloc
		memchr memcmp memcpy memmem memmove memset mkdir mkstemp mktime mmap munmap nanosleep open opendir perror pipe poll
		posix_memalign pow pread printf pthread_cond_broadcast pthread_cond_destroy pthread_cond_init pthread_cond_signal
		pthread_cond_wait pthread_create pthread_join pthread_mutex_destroy pthread_mutex_init pthread_mutex_lock
		pthread_getspecific pthread_key_create pthread_once pthread_setspecific pthread_mutex_unlock
		putc putchar puts pwrite qsort raise rand random read readdir readlink realloc realpath recv regcomp
		regexec regfree remove rename rmdir select send setenv setjmp sigaction signal sleep snprintf socket sprintf sqrt srand
		sscanf stat strcasecmp strcat strchr strcmp strcpy strcspn strdup strerror strftime strlcat strlcpy strlen strncasecmp
		strncat strncmp strncpy strndup strnlen strptime strrchr strsep strspn strstr strtod strtok strtok_r strtol strtoll strtoul
		strtoull system time tolower toupper unlink usleep vasprintf vfprintf vsnprintf vsprintf wait waitpid write`)
	// An argument from the standard library leads to these without their namespace.
	isStandardTemplate = setOf(`back_inserter begin copy count data distance empty end equal fill find get make_pair max min
		move next prev reverse size sort swap tie to_string transform`)
)
