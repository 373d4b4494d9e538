<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written articles for the demo, in the form of a MediaWiki dump. They come from no wiki. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>corpusforge demo (complex)</sitename>
    <dbname>demo_complex</dbname>
    <base>https://complex.demo.example/wiki/Main_Page</base>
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
    <id>101</id>
    <revision>
      <id>1001</id>
      <model>wikitext</model>
      <text xml:space="preserve">{{Short description|Flying insect that makes honey}}
{{Taxobox
| genus = ''Apis''
| family = [[Apidae]]
}}
[[File:Bee on clover.jpg|thumb|A worker on a [[clover]] flower]]
'''Honey bees''' are eusocial flying [[insect]]s of the genus ''Apis'' that are renowned for the production and storage of [[honey]]. A typical colony comprises a single fertile queen, several hundred male drones and tens of thousands of female workers.&lt;ref&gt;Colony sizes vary with the season.&lt;/ref&gt; Workers construct hexagonal cells from [[beeswax|wax]] that they secrete from glands on the abdomen.

== Behaviour ==
Foragers communicate the direction and distance of flowers by performing a sequence of movements known as the waggle dance. The dance was deciphered by [[Karl von Frisch]], who shared a Nobel Prize in 1973. Numerous agricultural crops are dependent on honey bees for [[pollination]].{{citation needed|date=May 2024}} The parasitic mite ''Varroa destructor'' has spread to almost every country with managed hives.

== References ==
{{reflist}}

[[Category:Animals]]</text>
    </revision>
  </page>
  <page>
    <title>Volcano</title>
    <ns>0</ns>
    <id>102</id>
    <revision>
      <id>1002</id>
      <model>wikitext</model>
      <text xml:space="preserve">A '''volcano''' is a rupture in the [[crust (geology)|crust]] of a planet through which molten rock, ash and gases escape from the interior. The majority of the Earth's volcanoes are situated along the boundaries where [[tectonic plate]]s diverge or converge. Molten rock is termed magma while it remains underground, whereas it is referred to as lava once it reaches the surface.

== Eruptions ==
&lt;!-- Keep this section short. --&gt;
The eruption of [[Mount Vesuvius]] in 79 AD buried the Roman town of Pompeii beneath several metres of ash and pumice.&lt;ref name="pliny"&gt;Pliny the Younger describes it in two letters.&lt;/ref&gt; Volcanic ash poses a considerable hazard to aircraft because it can melt inside jet engines. Over time, weathered volcanic deposits develop into exceptionally fertile soils that are well suited to agriculture. The word comes from Vulcan, the Roman god of fire.

== See also ==
* [[Geyser]]
* [[Earthquake]]

== References ==
{{reflist}}

[[Category:Earth]]</text>
    </revision>
  </page>
  <page>
    <title>Marie Curie</title>
    <ns>0</ns>
    <id>103</id>
    <revision>
      <id>1003</id>
      <model>wikitext</model>
      <text xml:space="preserve">{{Infobox scientist
| name = Marie Curie
| birth_date = {{birth date|1867|11|7|df=y}}
| fields = {{hlist|Physics|Chemistry}}
}}
'''Marie Curie''' ({{IPA|fr|maʁi kyʁi}}; {{birth date|1867|11|7|df=y}} – {{death date|1934|7|4|df=y}}) was a Polish-born French physicist and chemist who conducted pioneering research on [[radioactivity]]. Born in [[Warsaw]], she relocated to Paris in 1891 in order to pursue her studies at the university there.

== Research ==
In collaboration with her husband [[Pierre Curie|Pierre]], she announced the discovery of the elements polonium and radium in 1898.{{sfn|Curie|1923}} She was the first woman to be awarded a Nobel Prize, and she remains the only person to have been honoured in two different sciences. During the First World War she organised mobile X-ray units to assist surgeons in treating wounded soldiers. Her death is generally attributed to her prolonged exposure to radiation.

== References ==
{{reflist}}

[[Category:Scientists]]</text>
    </revision>
  </page>
  <page>
    <title>Moon</title>
    <ns>0</ns>
    <id>104</id>
    <revision>
      <id>1004</id>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Moon''' is the only natural satellite of the [[Earth]], which it orbits at an average distance of {{convert|384,400|km|mi}}. Because its rotation is synchronised with its orbit, the same hemisphere permanently faces the Earth. The Moon emits no visible light of its own and is seen only because it reflects sunlight.

{| class="wikitable"
! Property !! Value
|-
| Diameter || 3,474 km
|-
| Orbital period || 27.3 days
|}

Its gravitational attraction is the principal cause of the [[tide]]s in the Earth's oceans. The surface is covered with craters, which were produced by the impacts of asteroids and comets. In July 1969 the [[Apollo 11]] astronauts Neil Armstrong and Buzz Aldrin became the first humans to set foot on the lunar surface. The Moon is {{lunar age today}} days past new.

== References ==
{{reflist}}

[[Category:Space]]</text>
    </revision>
  </page>
  <page>
    <title>Talk:Moon</title>
    <ns>1</ns>
    <id>105</id>
    <revision>
      <id>1005</id>
      <model>wikitext</model>
      <text xml:space="preserve">Should the article say more about eclipses?</text>
    </revision>
  </page>
  <page>
    <title>Photosynthesis</title>
    <ns>0</ns>
    <id>106</id>
    <revision>
      <id>1006</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Photosynthesis''' is the biological process by which plants, [[algae]] and certain bacteria convert light energy into chemical energy. The organism absorbs [[carbon dioxide]] and water and utilises sunlight to synthesise sugars from them. Oxygen is released into the atmosphere as a by-product of the reaction.

The overall reaction is
:&lt;math&gt;6\,CO_2 + 6\,H_2O \to C_6H_{12}O_6 + 6\,O_2&lt;/math&gt;

In plants, the process takes place within specialised organelles called [[chloroplast]]s, which are most abundant in the leaves. Light is captured by chlorophyll, a pigment that is responsible for the green colour of foliage. Almost all animals ultimately depend on photosynthesis for their supply of food.

== References ==
{{reflist}}

[[Category:Plants]]</text>
    </revision>
  </page>
  <page>
    <title>Suez Canal</title>
    <ns>0</ns>
    <id>107</id>
    <revision>
      <id>1007</id>
      <model>wikitext</model>
      <text xml:space="preserve">{{Use dmy dates|date=March 2023}}
The '''Suez Canal''' ({{langx|ar|قناة السويس}}) is an artificial waterway in [[Egypt]] that connects the Mediterranean Sea to the Red Sea. The canal is {{convert|193|km|mi}} long. It enables vessels to travel between Europe and Asia without circumnavigating Africa.&lt;ref&gt;{{cite web |title=Canal routes |url=https://demo.example/routes}}&lt;/ref&gt;

== History ==
Construction commenced in 1859 under the direction of [[Ferdinand de Lesseps]] and was completed ten years later. The Egyptian government nationalised the canal in 1956, precipitating an international crisis. In March 2021 the container ship ''Ever Given'' ran aground and obstructed all traffic for six days. The canal has no locks. The two seas are at nearly the same level.

== External links ==
* [https://demo.example/canal Map of the canal]

== References ==
{{reflist}}

[[Category:Transport]]</text>
    </revision>
  </page>
  <page>
    <title>Influenza</title>
    <ns>0</ns>
    <id>108</id>
    <revision>
      <id>1008</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Influenza''', commonly known as '''the flu''', is an infectious respiratory disease caused by influenza [[virus]]es. Characteristic symptoms include fever, a sore throat, muscular pain, coughing and fatigue. The virus is transmitted primarily through droplets that are expelled when an infected person coughs or sneezes.

The majority of patients recover within two weeks without requiring medical treatment. Elderly people and young children are at an elevated risk of complications such as [[pneumonia]]. Annual vaccination is recommended because the virus mutates rapidly.&lt;ref group="note"&gt;The strains in the vaccine are reviewed twice a year.&lt;/ref&gt; Antibiotics are ineffective against the disease, since they act only on bacteria.

== References ==
{{reflist}}

[[Category:Health]]</text>
    </revision>
  </page>
  <page>
    <title>Printing press</title>
    <ns>0</ns>
    <id>109</id>
    <revision>
      <id>1009</id>
      <model>wikitext</model>
      <text xml:space="preserve">A '''printing press''' is a mechanical device that transfers ink to paper by applying pressure to an inked surface. Around 1440, the German goldsmith [[Johannes Gutenberg]] devised a press that employed movable metal type. Movable type had previously been developed in China, where Bi Sheng manufactured characters from baked clay in the 11th century.

[[File:Wooden press.png|thumb|left|A wooden press. The screw was borrowed from the [[wine press]].]]
Prior to the invention, European books had to be laboriously copied by hand. The press dramatically reduced the cost of books and accelerated the dissemination of ideas throughout Europe. By 1500, printing workshops were in operation in more than 200 European cities. Steam-powered presses superseded hand-operated ones during the 19th century.

== References ==
{{reflist}}

[[Category:Inventions]]</text>
    </revision>
  </page>
  <page>
    <title>Octopus</title>
    <ns>0</ns>
    <id>110</id>
    <revision>
      <id>1010</id>
      <model>wikitext</model>
      <text xml:space="preserve">An '''octopus''' is a soft-bodied marine [[mollusc]] that possesses eight arms lined with suckers. An octopus has three hearts. Its blood is blue. Lacking a rigid skeleton, it is capable of squeezing through remarkably narrow openings.

When threatened by a predator, an octopus may expel a cloud of dark ink to conceal its escape. Specialised skin cells allow it to alter its colour rapidly for the purpose of [[camouflage]]. Octopuses are regarded as among the most intelligent of all invertebrates, and captive individuals have learned to unscrew jars.{{efn|The plural ''octopi'' is also seen.}} About 300 species are recognised.

== References ==
{{reflist}}

[[Category:Animals]]</text>
    </revision>
  </page>
  <page>
    <title>Mount Everest</title>
    <ns>0</ns>
    <id>111</id>
    <revision>
      <id>1011</id>
      <model>wikitext</model>
      <text xml:space="preserve">{{Infobox mountain
| name = Mount Everest
| elevation_m = 8849
}}
'''Mount Everest''' ({{IPAc-en|ˈ|ɛ|v|ər|ɪ|s|t}}) is the highest mountain above sea level on Earth, attaining an elevation of {{convert|8,849|m|ft}}. It is located in the [[Himalayas]], where it straddles the border between Nepal and China. In Nepali it is known as {{lang|ne-Latn|Sagarmatha}}.

== Climbing ==
The first confirmed ascent was accomplished by [[Edmund Hillary]] and [[Tenzing Norgay]] on {{start date|1953|5|29|df=y}}. Owing to the thinness of the air near the summit, most climbers rely on supplementary oxygen. Mountaineers also face hazards including avalanches, frostbite and altitude sickness. The mountain has been climbed {{Everest ascents}} times.

== References ==
{{reflist}}

[[Category:Earth]]</text>
    </revision>
  </page>
  <page>
    <title>Penicillin</title>
    <ns>0</ns>
    <id>112</id>
    <revision>
      <id>1012</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Penicillins''' are a group of [[antibiotic]]s that were originally obtained from moulds of the genus ''Penicillium''. The Scottish physician [[Alexander Fleming]] discovered penicillin in 1928, when he observed that a mould had inhibited the growth of bacteria in a dish.&lt;ref name=fleming /&gt; A team at Oxford subsequently succeeded in purifying the substance for use as a medicine.

The drug destroys bacteria by preventing them from constructing their cell walls. Mass production during the Second World War saved the lives of a great number of injured soldiers. As a consequence of extensive use, many strains of bacteria have developed resistance to it. Antibiotics are ineffective against the flu, since they act only on bacteria.

== References ==
{{reflist}}

[[Category:Health]]</text>
    </revision>
  </page>
  <page>
    <title>Bicycle</title>
    <ns>0</ns>
    <id>113</id>
    <revision>
      <id>1013</id>
      <model>wikitext</model>
      <text xml:space="preserve">A '''bicycle''' is a human-powered vehicle consisting of two wheels attached to a frame, one behind the other. The rider propels it by rotating a pair of pedals, which drive the rear wheel by means of a [[bicycle chain|chain]]. The earliest two-wheeled machine, introduced by Karl von Drais in 1817, lacked pedals and was pushed along with the feet.

The introduction of the pneumatic tyre in 1888 made cycling considerably more comfortable. Cycling provides beneficial physical exercise and generates no exhaust emissions. Numerous cities have constructed dedicated lanes in order to improve the safety of cyclists.

=== Types ===
* [[Road bicycle]]
* [[Mountain bike]]

== References ==
{{reflist}}

[[Category:Transport]]</text>
    </revision>
  </page>
  <page>
    <title>Amazon rainforest</title>
    <ns>0</ns>
    <id>114</id>
    <revision>
      <id>1014</id>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Amazon rainforest''' is the most extensive tropical rainforest in the world, covering approximately {{convert|5.5|e6km2|e6sqmi}} of [[South America]]. Roughly 60% of the forest lies within the territory of Brazil, with the remainder distributed among neighbouring countries. The region supports an extraordinary diversity of wildlife, including jaguars, sloths and macaws.

Indigenous peoples have inhabited the forest for thousands of years. Its vegetation stores enormous quantities of carbon and thereby helps to moderate [[climate change]]. Substantial areas have been cleared, predominantly to create pasture for cattle.&lt;ref&gt;Satellites have tracked the clearing since the 1970s.&lt;/ref&gt;

[[pt:Floresta Amazônica]]

== References ==
{{reflist}}

[[Category:Earth]]</text>
    </revision>
  </page>
  <page>
    <title>Chess</title>
    <ns>0</ns>
    <id>115</id>
    <revision>
      <id>1015</id>
      <model>wikitext</model>
      <text xml:space="preserve">'''Chess''' is a board game for two players, each of whom controls sixteen pieces on a board of 64 squares. The objective is to checkmate the opposing king. The game descends from ''chaturanga'', which was played in India by the 7th century.

== References ==
{{reflist}}

[[Category:Games]]</text>
    </revision>
  </page>
  <page>
    <title>Flu</title>
    <ns>0</ns>
    <id>116</id>
    <redirect title="Influenza" />
    <revision>
      <id>1016</id>
      <model>wikitext</model>
      <text xml:space="preserve">#REDIRECT [[Influenza]]</text>
    </revision>
  </page>
  <page>
    <title>Everest</title>
    <ns>0</ns>
    <id>117</id>
    <redirect title="Mount Everest" />
    <revision>
      <id>1017</id>
      <model>wikitext</model>
      <text xml:space="preserve">#REDIRECT [[Mount Everest]]</text>
    </revision>
  </page>
</mediawiki>
