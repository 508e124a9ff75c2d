id: library-output
valid:
  - "#[test] fn f() { println!(); }"
invalid:
  - fn f() { eprintln!(); }
  - use std::process::exit as quit; fn f() { quit(1); }
---
id: unfinished-code
valid: [unreachable!()]
invalid: [todo!(), dbg!(a)]
---
id: filter-as-condition
valid: ["a.filter(|it| it.is_set)"]
invalid: ["a.filter(|_| is_set)"]
---
id: language-name-in-engine
valid: ['f("python");']
invalid: ['language.name == "python";']
