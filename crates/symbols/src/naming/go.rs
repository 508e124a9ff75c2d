//! The names of Go.

use bstr::ByteSlice;

use super::NamingRules;
use super::tokens::{NameToken, Occurrence, TokenRole};
use crate::builder::get_field;

pub(super) const RULES: NamingRules = NamingRules {
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if import interface map \
        package range return select struct switch type var",
    test_prefixes: "Test Benchmark Example Fuzz",
    overridable_names: "Accept Close Flush Header Name Next Open Read Reset Seek Stat Write",
    external_method_names: "BeginTx Bytes Cleanup Debugf Do Errorf ExecContext FailNow Fatal Fatalf Fd Helper Infof Logf \
        PrepareContext Print Printf Println QueryContext QueryRow QueryRowContext SetDeadline Stat Warnf",
    implicit_interfaces: "Error/0; Unwrap/0; Error Is/1; Error As/1; Error Timeout/0; Error Temporary/0; Error Cause/0; \
        String/0; GoString/0; Format/2; Scan/1; Scan/2; Value/0 Scan; Value/0 @driver.; LogValue/0; \
        MarshalJSON; UnmarshalJSON; MarshalText; UnmarshalText; AppendText; MarshalBinary; UnmarshalBinary; \
        AppendBinary; MarshalXML; UnmarshalXML; MarshalXMLAttr; UnmarshalXMLAttr; MarshalYAML; UnmarshalYAML; \
        UnmarshalTOML; GobEncode; GobDecode; Reset ProtoMessage String; ProtoReflect; \
        Read/1; Write/1; Seek/2; ReadAt/2; WriteAt/2; ReadFrom/1; WriteTo/1; ReadByte/0; UnreadByte/0; WriteByte/1; \
        ReadRune/0; UnreadRune/0; WriteString/1; Close/0 @Closer; Read/1 Close/0; Write/1 Close/0; Write/1 Flush/0; \
        Write/1 Sync/0; Len/0 Less/2 Swap/2; Len Less Swap Push/1 Pop/0; Lock/0 Unlock/0; \
        Set/1 String/0; Set/1 String/0 Type/0; Set/1 String/0 Get/0; IsBoolFlag; Deadline Done Err Value; \
        ServeHTTP; RoundTrip/1; Header Write WriteHeader; Hijack/0; CloseNotify; Write WriteHeader Push/2; \
        SetCookies Cookies; Network String; Accept Close Addr; Dial/2; DialContext/3; \
        Read Write Close LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline; \
        ReadFrom WriteTo Close LocalAddr SetDeadline SetReadDeadline SetWriteDeadline; \
        Name Size Mode ModTime IsDir Sys; Name IsDir Type Info; Stat Read Close; Stat Read Close ReadDir; \
        Read Seek Close Stat Readdir; Open/1 @fs.File; Open/1 @http.File; Open/1 ReadDir/1; Open/1 ReadFile/1; Open/1 Stat/1; Open/1 @driver.Conn; \
        Prepare Close Begin; Close NumInput Exec Query; Columns Close Next; Commit/0 Rollback/0 @driver.; \
        LastInsertId RowsAffected; Connect Driver; Write Sum Reset Size BlockSize; Write Sum Sum32; Write Sum Sum64; \
        BlockSize Encrypt Decrypt; NonceSize Overhead Seal Open; XORKeyStream; Public Sign; Int63 Seed; \
        ColorModel Bounds At; RGBA/0; Enabled Handle WithAttrs WithGroup; Level/0 @slog.Level; Visit/1 @ast.Visitor; \
        Signal/0 String; Describe/1 Collect/1; Init/0 Update/1 View/0; Levels Fire; Transform/3 Reset/0",
    is_reserved: |name, is_member| !is_member && matches!(name, "main" | "init"),
    is_package_private: |name| !name.starts_with(char::is_uppercase),
    classify,
    ..NamingRules::DEFAULT
};

fn classify(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    if token.role != TokenRole::Code {
        return;
    }
    if occurrence.node.kind() == "label_name" || occurrence.get_ancestor_kind(1) == "package_clause" {
        token.role = TokenRole::Unrelated;
    } else if occurrence.node.kind() == "field_identifier" {
        token.role = TokenRole::Key;
    }
    let Some(function) = occurrence.find_named_node().filter(|node| node.kind() == "function_declaration") else {
        return;
    };
    let is_exported = |line: &[u8]| {
        (line.starts_with(b"//export ") || line.starts_with(b"//go:linkname "))
            && line.fields().nth(1) == Some(occurrence.get_name())
    };
    let comments = occurrence.code[..function.span().start as usize].lines().rev();
    if get_field(function, "body").is_none() || comments.take_while(|line| line.starts_with(b"//")).any(is_exported) {
        token.constrain("is linked by its name to code in another language", true);
    }
}
