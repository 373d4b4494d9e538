<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written articles for the demo, in the form of a MediaWiki dump. They come from no wiki. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>corpusforge demo (simple)</sitename>
    <dbname>demo_simple</dbname>
    <base>https://simple.demo.example/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" />
      <namespace key="1">Talk</namespace>
      <namespace key="6">File</namespace>
      <namespace key="10">Template</namespace>
      <namespace key="14">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Honey bee</title>
    <ns>0</ns>
    <id>501</id>
    <revision>
      <id>5001</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Honey bees''' are flying [[insect]]s that make and store [[honey]]. A colony has one queen, some male drones and many thousands of female workers. The workers build six-sided cells out of wax from their own bodies.

Bees do a waggle dance to tell each other where flowers are. Karl von Frisch worked out what the dance means. He shared a Nobel Prize in 1973. Many farm crops need honey bees to pollinate them. A person who keeps bees is called a beekeeper.
{{biology-stub}}

[[Category:Animals]]</text>
    </revision>
  </page>
  <page>
    <title>Volcano</title>
    <ns>0</ns>
    <id>502</id>
    <revision>
      <id>5002</id>
      <model>wikitext</model>
      <text xml:space="preserve">[[File:Eruption.jpg|thumb|Lava at night]]
A '''volcano''' is an opening in a planet's crust where melted rock, ash and gas come out. Most volcanoes are found where [[tectonic plate]]s meet. Melted rock is called magma when it is underground. It is called lava when it reaches the surface.

In 79 AD, [[Mount Vesuvius]] erupted and buried the town of Pompeii in ash. Ash is dangerous for planes because it can melt in their engines. Old volcanic rock slowly turns into soil that is good for farming. The word comes from Vulcan, the Roman god of fire.

[[Category:Earth]]</text>
    </revision>
  </page>
  <page>
    <title>Marie Curie</title>
    <ns>0</ns>
    <id>503</id>
    <revision>
      <id>5003</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Marie Curie''' (7 November 1867 – 4 July 1934) was a Polish and French scientist who studied [[radioactivity]]. She was born in [[Warsaw]]. In 1891 she moved to Paris to study.

She and her husband Pierre found the elements polonium and radium in 1898. She was the first woman to win a Nobel Prize. She is still the only person to win in two different sciences. In the First World War she set up X-ray vans to help wounded soldiers. She probably died because she worked with radiation for so long. She had two daughters.

[[Category:Scientists]]</text>
    </revision>
  </page>
  <page>
    <title>Moon</title>
    <ns>0</ns>
    <id>504</id>
    <revision>
      <id>5004</id>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Moon''' is the Earth's only natural satellite. It is about {{convert|384,400|km|mi}} away. The same side of the Moon always faces the Earth. The Moon makes no light, and we see it because it reflects sunlight.

The Moon's gravity causes most of the [[tide]]s in the sea. Its surface has many craters made by asteroids and comets. In July 1969, Neil Armstrong and Buzz Aldrin were the first people to walk on the Moon. Many calendars are based on its phases.

[[Category:Space]]</text>
    </revision>
  </page>
  <page>
    <title>Talk:Moon</title>
    <ns>1</ns>
    <id>505</id>
    <revision>
      <id>5005</id>
      <model>wikitext</model>
      <text xml:space="preserve">Should the article say more about eclipses?</text>
    </revision>
  </page>
  <page>
    <title>Photosynthesis</title>
    <ns>0</ns>
    <id>506</id>
    <revision>
      <id>5006</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Photosynthesis''' is how plants and [[algae]] turn light into chemical energy. They take in carbon dioxide and water and use sunlight to make sugar. The process gives off oxygen into the air.

In plants, it happens in tiny parts of the leaves called chloroplasts. Chlorophyll catches the light and makes leaves green. Nearly all animals need photosynthesis for their food.

[[Category:Plants]]</text>
    </revision>
  </page>
  <page>
    <title>Suez Canal</title>
    <ns>0</ns>
    <id>507</id>
    <revision>
      <id>5007</id>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Suez Canal''' is a man-made waterway in [[Egypt]]. It joins the Mediterranean Sea to the Red Sea. The canal is {{convert|193|km|mi}} long. It lets ships sail between Europe and Asia without going around Africa.

Work on the canal began in 1859 and ended ten years later. Egypt took control of the canal in 1956, and this led to a crisis. In March 2021, a big ship got stuck and blocked the canal for six days. It has no locks because the two seas are almost level.

[[Category:Transport]]</text>
    </revision>
  </page>
  <page>
    <title>Flu</title>
    <ns>0</ns>
    <id>508</id>
    <revision>
      <id>5008</id>
      <model>wikitext</model>
      <text xml:space="preserve">The '''flu''' is an illness of the nose, throat and lungs that is caused by a [[virus]]. People with flu often have a fever, a sore throat, aches and a cough. The virus spreads in tiny drops when a sick person coughs or sneezes.

Most people get better in two weeks without a doctor. Old people and young children are more likely to get pneumonia. Doctors advise a vaccine every year because the virus changes fast. Antibiotics do not work on flu, as they only kill bacteria. It is not the same as a cold.

[[Category:Health]]</text>
    </revision>
  </page>
  <page>
    <title>Printing press</title>
    <ns>0</ns>
    <id>509</id>
    <revision>
      <id>5009</id>
      <model>wikitext</model>
      <text xml:space="preserve">A '''printing press''' is a machine that presses ink onto paper. Around 1440, [[Johannes Gutenberg]] made a press with movable metal letters. In China, Bi Sheng had already made movable type from clay in the 11th century.

Before the press, books in Europe were copied by hand. The press made books much cheaper. It also helped ideas spread faster across Europe. By 1500, over 200 cities in Europe had print shops. Steam presses replaced hand presses in the 19th century.

[[Category:Inventions]]</text>
    </revision>
  </page>
  <page>
    <title>Octopus</title>
    <ns>0</ns>
    <id>510</id>
    <revision>
      <id>5010</id>
      <model>wikitext</model>
      <text xml:space="preserve">An '''octopus''' is a sea animal with a soft body and eight arms. An octopus has three hearts and blue blood. It has no bones, so it can squeeze through very small gaps.

When it is in danger, an octopus squirts dark ink and escapes. It can change its colour quickly to hide. Octopuses are very intelligent animals. Some have learned to open jars. They eat crabs and small fish.

[[Category:Animals]]</text>
    </revision>
  </page>
  <page>
    <title>Mount Everest</title>
    <ns>0</ns>
    <id>511</id>
    <revision>
      <id>5011</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Mount Everest''' is the highest mountain on Earth. It is {{convert|8,849|m|ft}} high. It is in the [[Himalayas]], on the border of Nepal and China. In Nepali it is known as Sagarmatha.

Edmund Hillary and Tenzing Norgay were the first to reach the top, on 29 May 1953. The air near the top is thin, so most climbers carry oxygen. Other dangers for climbers are avalanches and frostbite.

[[Category:Earth]]</text>
    </revision>
  </page>
  <page>
    <title>Penicillin</title>
    <ns>0</ns>
    <id>512</id>
    <revision>
      <id>5012</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Penicillin''' is an [[antibiotic]] that first came from a mould. [[Alexander Fleming]] discovered it in 1928. He saw that a mould had stopped bacteria from growing in a dish. Later, a team at Oxford turned it into a medicine.

Penicillin kills bacteria by stopping them from building cell walls. It saved many injured soldiers in the Second World War. It has been used so much that many bacteria now resist it. Antibiotics do not work on flu, as they only kill bacteria.

[[Category:Health]]</text>
    </revision>
  </page>
  <page>
    <title>Bike</title>
    <ns>0</ns>
    <id>513</id>
    <revision>
      <id>5013</id>
      <model>wikitext</model>
      <text xml:space="preserve">A '''bike''' is a vehicle with two wheels, one behind the other. The rider turns the pedals, and a chain turns the back wheel. Karl von Drais made the first one in 1817. It had no pedals, so riders pushed it with their feet.

Tyres filled with air made cycling much more comfortable from 1888. Cycling is good exercise and makes no fumes. Many cities have built bike lanes to keep cyclists safe. A helmet protects the head in a fall.

[[Category:Transport]]</text>
    </revision>
  </page>
  <page>
    <title>Amazon rainforest</title>
    <ns>0</ns>
    <id>514</id>
    <revision>
      <id>5014</id>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Amazon rainforest''' in [[South America]] is the largest tropical rainforest in the world. About 60% of the forest is in Brazil. Many kinds of animals live there, such as jaguars, sloths and macaws.

Native peoples have lived in the forest for thousands of years. Its trees store a lot of carbon, which helps to slow climate change. Large areas have been cut down, mostly to make fields for cattle. The Amazon River flows into the Atlantic Ocean.

[[Category:Earth]]</text>
    </revision>
  </page>
  <page>
    <title>Rainbow</title>
    <ns>0</ns>
    <id>515</id>
    <revision>
      <id>5015</id>
      <model>wikitext</model>
      <text xml:space="preserve">A '''rainbow''' is an arc of colours in the sky. It appears when the sun shines on drops of rain. Red is on the outside and violet is on the inside.

[[Category:Weather]]</text>
    </revision>
  </page>
  <page>
    <title>Bicycle</title>
    <ns>0</ns>
    <id>516</id>
    <redirect title="Bike" />
    <revision>
      <id>5016</id>
      <model>wikitext</model>
      <text xml:space="preserve">#REDIRECT [[Bike]]</text>
    </revision>
  </page>
</mediawiki>
