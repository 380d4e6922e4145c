//! Output files that appear only when they are complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Creates a hidden directory in `parent`, from which files can be renamed into it. It is removed when dropped.
pub fn create_staging_directory(parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix(".feedpull-")
        .tempdir_in(parent)
}

/// A file that replaces its destination at [`commit`](Self::commit), and otherwise leaves it as it was.
pub struct OutputFile {
    file: File,
    /// `None` for a device or a pipe, which is written directly because renaming would replace it.
    staging: Option<Staging>,
}

struct Staging {
    directory: TempDir,
    destination: PathBuf,
}

const STAGED_NAME: &str = "incomplete";

impl OutputFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|metadata| !metadata.is_file())
        {
            return Ok(Self {
                file: File::create(path)?,
                staging: None,
            });
        }
        // A symbolic link keeps pointing to the file.
        let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let directory = create_staging_directory(destination.parent().unwrap_or(&destination))?;
        let file = File::create(directory.path().join(STAGED_NAME))?;
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        let staging = Staging {
            directory,
            destination,
        };
        Ok(Self {
            file,
            staging: Some(staging),
        })
    }

    pub fn commit(self) -> io::Result<()> {
        let Some(staging) = self.staging else {
            return Ok(());
        };
        self.file.sync_all()?;
        drop(self.file);
        fs::rename(
            staging.directory.path().join(STAGED_NAME),
            staging.destination,
        )
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
