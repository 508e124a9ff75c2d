//! Generates the list of embedded `LANGUAGE/NAME.scm` files, so that adding a query file needs no Rust change.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn list_sorted_entries(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rows = String::new();
    for directory in list_sorted_entries(&env::current_dir()?)?.iter().filter(|path| path.is_dir()) {
        for file in list_sorted_entries(directory)?
            .iter()
            .filter(|path| path.extension().is_some_and(|extension| extension == "scm"))
        {
            let [directory, name] = [directory, file].map(|path| path.file_name().unwrap_or_default());
            rows += &format!("QueryFile {{ directory: {directory:?}, name: {name:?}, text: include_str!({file:?}) }},");
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{rows}]"))?)
}
