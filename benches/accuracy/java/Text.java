import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** String functions shared by the Java oracles. */
final class Text {
    private static final Pattern COMMENT_OR_WORD =
            Pattern.compile("//.*|(?s:/\\*.*?\\*/)|\\p{javaJavaIdentifierPart}+");

    private Text() {}

    /**
     * Returns the offset of the first token `name` between `start` and `end`, or `start` if there is none. The tree API
     * has no position for a declared name.
     */
    static int findDeclaredName(String source, CharSequence name, int start, int end) {
        return COMMENT_OR_WORD.matcher(source).region(start, end).results()
                .filter(word -> word.group().contentEquals(name))
                .findFirst()
                .map(MatchResult::start)
                .orElse(start);
    }

    static String quoteJson(String value) {
        return value.chars()
                .mapToObj(c -> c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", c) : "" + (char) c)
                .collect(Collectors.joining("", "\"", "\""));
    }
}
