//! From `BOARD` arguments to puzzles.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::iter;
use std::path::Path;
use std::sync::Arc;

use same_file::Handle;
use slidebox_core::text::{nearest, printable};
use slidebox_core::{
    BoardText, BoardTexts, Format, Note, ParseError, Puzzle, ReadOption, Reading, TileGoal, builtin,
};
use slidebox_picture::{is_picture, read_file};
use slidebox_search::text::obstruction;
use walkdir::WalkDir;

use crate::args::RuleFlags;
use crate::output::failure::Failure;
use crate::output::{Output, advice};

pub struct Board {
    /// The puzzle's own name, or else where it came from.
    pub name: String,
    /// A picture has none.
    pub format: Option<Format>,
    pub puzzle: Puzzle,
    /// What was assumed in reading it.
    pub notes: Vec<Note>,
    other_goals: Vec<(TileGoal, bool)>,
}

impl Board {
    /// Has the results that follow say how it was read.
    pub fn introduce(&self, output: &mut Output) {
        output.notes.clone_from(&self.notes);
        output.pictured = self.format.is_none().then(|| self.puzzle.clone());
    }

    /// Why it has no solution, where that takes no search to see.
    pub fn obstruction(&self) -> Option<String> {
        let mut sentences = vec![obstruction(&self.puzzle)?];
        sentences.extend(
            self.other_goals.iter().map(|&(goal, is_reachable)| advice::other_goal(goal, is_reachable)),
        );
        Some(sentences.join(" "))
    }

    /// For tiles that cannot reach their goal, the usual ones that they can.
    pub fn reachable_goals(&self) -> Vec<TileGoal> {
        self.other_goals.iter().filter(|(_, is_reachable)| *is_reachable).map(|&(goal, _)| goal).collect()
    }
}

/// A board that has been found but not yet read, or the reason that none was found.
pub struct Entry {
    origin: Arc<str>,
    content: Result<Content, String>,
    /// The bytes of input up to its end, over all the arguments.
    pub offset: u64,
}

enum Content {
    Text(BoardText),
    /// It is read at once, since a batch looks far ahead and pixels take much room.
    Picture(Box<Puzzle>, Note),
}

impl Entry {
    pub fn parse(&self, rules: &RuleFlags) -> Result<Board, Failure> {
        let mut board = match self.content.as_ref().map_err(|cause| Failure::about(&self.origin, cause))? {
            Content::Text(text) => self.read_text(text, rules)?,
            Content::Picture(puzzle, note) => Board {
                name: self.origin.to_string(),
                format: None,
                puzzle: Puzzle::clone(puzzle),
                notes: vec![note.clone()],
                other_goals: Vec::new(),
            },
        };
        board.puzzle = rules
            .apply(board.puzzle)
            .map_err(|error| Failure::about(&board.name, format!("--goal: {error}")))?;
        if rules.replaces_goal() {
            // Only what says how the pieces were read still holds.
            board.notes.retain(|note| {
                note.options().any(|option| matches!(option, ReadOption::Format(_) | ReadOption::Floor))
            });
            board.other_goals.clear();
        }
        Ok(board)
    }

    fn read_text(&self, text: &BoardText, rules: &RuleFlags) -> Result<Board, Failure> {
        let origin = &*self.origin;
        let place = if text.line() == 1 { origin.to_owned() } else { format!("{origin}:{}", text.line()) };
        let point = |error: ParseError| match rules.goal_file.as_ref().filter(|_| error.is_in_goal()) {
            Some(file) => Failure::pointing(&printable(&file.path), &error),
            None => Failure::pointing(origin, &error),
        };
        let Reading { puzzle, notes, other_goals, .. } = text.read().map_err(point)?;
        let name = puzzle.name().map_or(place, str::to_owned);
        Ok(Board { name, format: Some(text.format().unwrap_or(Format::Board)), puzzle, notes, other_goals })
    }

    /// Whether it is in a format of one board a line.
    pub fn is_one_line(&self) -> bool {
        let Ok(Content::Text(text)) = &self.content else { return false };
        matches!(text.format(), Some(Format::RushHour | Format::Huarongdao))
    }
}

pub type Entries = Box<dyn Iterator<Item = Entry> + Send>;

/// The boards that `arguments` name, read one at a time. Each argument yields at least one entry.
pub fn entries(arguments: &[OsString], rules: &RuleFlags) -> Entries {
    let rules = rules.clone();
    let mut offset = 0;
    Box::new(Vec::from(arguments).into_iter().flat_map(files).flat_map(move |file| {
        let (file, failure) = file.map_or_else(|(file, cause)| (file, Some(cause)), |file| (file, None));
        let origin = Arc::<str>::from(origin(&file));
        let before = offset;
        offset += size(&file);
        let contents: Box<dyn Iterator<Item = _> + Send> =
            match failure.map_or_else(|| contents(&file, &rules), Err).map(Iterator::peekable) {
                Ok(mut contents) => match contents.peek() {
                    Some(_) => Box::new(contents.map(Ok)),
                    None => Box::new(iter::once(Err(
                        "there is no board here; write `start:` and then its rows".to_owned(),
                    ))),
                },
                Err(cause) => Box::new(iter::once(Err(cause))),
            };
        let end = offset;
        contents.map(move |content| {
            let offset =
                if let Ok(Content::Text(text)) = &content { before + text.end_offset() } else { end };
            Entry { origin: Arc::clone(&origin), content, offset }
        })
    }))
}

/// The boards in `text`, which has been read from `argument`.
pub fn entries_in(argument: &OsStr, text: String, rules: &RuleFlags) -> Entries {
    let origin = Arc::<str>::from(origin(argument));
    let texts = rules.reading(BoardTexts::new(io::Cursor::new(text)));
    Box::new(texts.map(move |text| Entry {
        origin: Arc::clone(&origin),
        offset: text.end_offset(),
        content: Ok(Content::Text(text)),
    }))
}

/// The board of an argument that must hold just one.
pub fn only_board(argument: &OsStr, rules: &RuleFlags) -> Result<Board, Failure> {
    match &entries(&[argument.into()], rules).take(2).collect::<Vec<_>>()[..] {
        [entry] => entry.parse(rules),
        _ => Err(Failure::about(&origin(argument), "holds several boards; this command takes one")),
    }
}

/// Refuses to write to a file that is being read, under whatever name.
pub fn check_output(path: &Path, arguments: &[OsString], rules: &RuleFlags) -> io::Result<()> {
    // Opening a pipe could wait for ever.
    let handle = |file: &Path| file.is_file().then(|| Handle::from_path(file).ok()).flatten();
    let Some(output) = handle(path) else { return Ok(()) };
    let inputs = arguments
        .iter()
        .cloned()
        .flat_map(files)
        .flatten()
        .chain(rules.goal_file.as_ref().map(|it| (&it.path).into()));
    let mut inputs =
        inputs.filter_map(|file| if file == "-" { Handle::stdin().ok() } else { handle(file.as_ref()) });
    if inputs.any(|input| input == output) {
        return Err(io::Error::other(
            "this file is the input, and would be overwritten; choose another --output",
        ));
    }
    Ok(())
}

/// The bytes in all the files that `arguments` name, or 0 if that is not known.
pub fn total_size(arguments: &[OsString]) -> u64 {
    arguments.iter().cloned().flat_map(files).flatten().map(|file| size(&file)).sum()
}

fn size(file: &OsStr) -> u64 {
    Path::new(file).metadata().map_or(0, |metadata| metadata.len())
}

/// The argument itself, or for a folder every file under it that is not hidden, in order of name.
fn files(argument: OsString) -> Box<dyn Iterator<Item = Result<OsString, (OsString, String)>> + Send> {
    if argument == "-" || !Path::new(&argument).is_dir() {
        return Box::new(iter::once(Ok(argument)));
    }
    let walk = WalkDir::new(&argument).follow_links(true).sort_by_file_name().into_iter();
    let mut files = walk
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path().into())),
            Err(error) => Some(Err((error.path().unwrap_or(Path::new("?")).into(), error.to_string()))),
        })
        .peekable();
    match files.peek() {
        Some(_) => Box::new(files),
        None => Box::new(iter::once(Err((argument, "the folder holds no files".to_owned())))),
    }
}

/// What to call `argument` in messages.
pub fn origin(argument: &OsStr) -> String {
    if argument == "-" { "<stdin>".to_owned() } else { printable(&argument.to_string_lossy()) }
}

type Reader = Box<dyn Read + Send>;

/// Opens a file, or standard input for `-`.
pub fn open(argument: &OsStr) -> io::Result<Reader> {
    Ok(if argument == "-" { Box::new(io::stdin()) } else { Box::new(File::open(argument)?) })
}

/// A file comes before a built-in board of the same name, and that before a board written as the argument.
fn contents(argument: &OsStr, rules: &RuleFlags) -> Result<Box<dyn Iterator<Item = Content> + Send>, String> {
    let name = argument.to_string_lossy().into_owned();
    if let Some(text) = builtin::text(&name).filter(|_| !Path::new(argument).is_file()) {
        return Ok(Box::new(rules.reading_built_in(BoardTexts::new(text.as_bytes())).map(Content::Text)));
    }
    let reader = match open(argument) {
        Ok(reader) => reader,
        Err(error) if Path::new(argument).exists() => return Err(error.to_string()),
        Err(_) if is_a_board(&name, rules) => Box::new(io::Cursor::new(name)),
        Err(_) => {
            return Err(match nearest(&name, builtin::names()) {
                Some(near) => format!("no such file or built-in board; did you mean `{near}`?"),
                None => "no such file or built-in board; `slidebox boards` lists those".to_owned(),
            });
        }
    };
    let mut reader = BufReader::new(reader);
    // A failure to read comes again, and is reported then.
    if !reader.fill_buf().is_ok_and(is_picture) {
        return Ok(Box::new(rules.reading(BoardTexts::new(reader)).map(Content::Text)));
    }
    if rules.are_for_text() {
        return Err(
            "this is a picture, so the options for reading a text do not apply; --goal sets its goal"
                .to_owned(),
        );
    }
    let reading = read_file(reader).map_err(|refusal| refusal.with_advice())?;
    Ok(Box::new(iter::once(Content::Picture(reading.puzzle.into(), reading.note))))
}

/// A short word of hex digits is more likely a file's name mistyped than a code.
fn is_a_board(argument: &str, rules: &RuleFlags) -> bool {
    let Some(text) = rules.reading(BoardTexts::new(argument.as_bytes())).next() else { return false };
    match text.format() {
        Some(Format::RushHour) if rules.format.is_none() || text.parse().is_ok() => true,
        // The parts of a short path can be of one length, with a `.` among them.
        Some(Format::Board) if argument.contains('/') => {
            !argument.starts_with("./") && text.parse().is_ok_and(|puzzle| puzzle.rows() > 2)
        }
        _ if argument.contains(['/', '\\']) => text.parse().is_ok(),
        Some(Format::Huarongdao) => rules.format.is_some() || argument.len() >= 6,
        Some(Format::RushHour | Format::Tiles) => true,
        _ => argument.matches(':').count() > 1 || argument.contains(':') && text.parse().is_ok(),
    }
}
