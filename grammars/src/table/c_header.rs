use super::c::SHARED;
use super::cpp::CPP;
use crate::{Detection, Language};

/// A `.h` file is parsed as C unless it contains C++-only syntax.
pub static HEADER: Language = Language {
    dialect: "c-header",
    detection: Detection {
        extensions: &["h"],
        ambiguous_with: Some((
            &CPP,
            r#"(?mx)^[\ \t]*(?:
            (?:inline\ )?namespace(?:\ +[\w:]+)?\s*\{ | template\s*< | using\ +(?:namespace\ |\w+\ *=)
          | (?:enum\ +)?class(?:\ +\w+)+\s*(?:[{;]|:\s*\w) | (?:public|protected|private)\ *:\ *$
          | struct\ +\w+\ *:\ *\w | (?:virtual|constexpr|explicit)\ .*\( | \#\ *include\ *<\w+>
          | \w[\w\ \t<>,&*(=]*\w::[\w~] | \w[\w\ \t*&(,]*[(,]\ ?const\ \w+\ ?&
        )"#,
        )),
        ..Detection::DEFAULT
    },
    ..SHARED
};
