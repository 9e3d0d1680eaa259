package rig

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on text that people and agents hand to rig.
const (
	// MaxText bounds a task, a message, an answer and the arguments of a tool call.
	MaxText = 1 << 20
	// MaxEntry bounds the text of an entry in the log or the inbox.
	MaxEntry = 64 << 10
	// MaxDiff bounds a diff that is shown to a person or a reviewer.
	MaxDiff = 8 << 20
	// maxTitle is in characters: about what fits a row of the queue.
	maxTitle = 72
	// shortHash is long enough to stay unique in a large repository.
	shortHash = 10
)

// CleanText checks text that arrives from outside, and gives it one form however it was saved.
func CleanText(what, text string) (string, error) {
	if len(text) > MaxText {
		return "", Invalidf("The %s is over the limit of 1 MB. Commit the long part as a file and name that file instead.", what)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", Invalidf("The %s is not UTF-8 text. Save it as UTF-8 and try again.", what)
	}
	lines := strings.Split(strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, "\r")
	}
	// Among lines that end in LF, a lone CR is content.
	if text = strings.Join(lines, "\n"); len(lines) == 1 {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if text == "" {
		return "", Invalidf("The %s is empty. Write what you want to say.", what)
	}
	return text, nil
}

// UnixText is a file's text without a byte order mark, and with each line ending in LF.
func UnixText(text string) string {
	text = strings.TrimPrefix(text, "\uFEFF")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Harmless makes text safe to print or paste: controls other than newline and
// tab, and the marks that reorder a line, become visible symbols.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), r >= '\u202A' && r <= '\u202E', r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Title is the first line of text, cut to fit one row.
func Title(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	words := func(line string) string { return strings.Join(strings.Fields(line), " ") }
	line = cmp.Or(words(strings.TrimLeft(line, "# ")), words(line))
	if utf8.RuneCountInString(line) > maxTitle {
		line = fmt.Sprintf("%.*s…", maxTitle-1, line)
	}
	return line
}

// Tail is the end of text: at most limit bytes, from the start of a line where there is one.
func Tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if _, rest, _ := strings.Cut(text, "\n"); rest != "" {
		text = rest
	}
	return "…\n" + strings.ToValidUTF8(text, "")
}

// Ends cuts the middle out of a log that is over limit, and so keeps its first errors and its summary.
func Ends(log string, limit int) string {
	if len(log) <= limit {
		return log
	}
	return strings.ToValidUTF8(log[:limit/2], "") + Tail(log, limit/2)
}

// Cut is Ends with a note of how much is gone.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := strings.ToValidUTF8(text[:limit/2], ""), strings.ToValidUTF8(text[len(text)-limit/2:], "")
	return fmt.Sprintf("%s\n[rig cut %d bytes here]\n%s", head, len(text)-len(head)-len(tail), tail)
}

// Fenced puts text in a Markdown code block that the text itself cannot close.
func Fenced(language, text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + "\n" + fence
}

// Quoted writes commands in a row, each in backticks.
func Quoted(commands []string) string { return "`" + strings.Join(commands, "`, `") + "`" }

// IsHex reports whether text is that many lower-case hexadecimal digits.
func IsHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}

// IsCommit reports whether text has the form of a commit's full hash.
func IsCommit(text string) bool { return IsHex(text, 40) || IsHex(text, 64) }

// Short abbreviates a commit hash.
func Short(hash string) string { return hash[:min(len(hash), shortHash)] }

// Count writes a number with its noun: "1 round", "3 rounds".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
